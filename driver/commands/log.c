#include "driver/commands/command.h"
#include "driver/report/report.h"
#include "driver/run/run_status.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

struct log_task {
    struct task task;
    struct log_request request;
    struct log_report report;
};

static SETTER(to_exit_code)
{
    double code;

    (void)target;
    if (parse_whole(text, &code, error) != STATUS_OK || code > 255)
        return TROUBLE(error,
                       "expected 0 to 255, as a shell reports it (128 + N for signal N), "
                       "found \"%s\"",
                       text);
    *(int *)slot = (int)code;
    return STATUS_OK;
}

#define AT(member) offsetof(struct log_task, request.member)

static const struct setting settings[] = {
    {"exit_code", "N", "the run's exit code, if it is known", to_exit_code, AT(exit_code)},
    {"stderr", "FILE", "what the run wrote to standard error; may be repeated", to_strings,
     AT(streams)},
    {"success", "REGEX", "the self-check's success line, in place of the known ones", to_text,
     AT(success)},
    {"failure", "REGEX", "a failure line, beside the known ones; may be repeated", to_strings,
     AT(failures)},
    {"not_failure", "REGEX", "a line that only looks like a failure; may be repeated", to_strings,
     AT(not_failures)},
    {0},
};

static enum status work(struct task *task, struct error *error)
{
    struct log_task *own = (struct log_task *)task;
    struct log_summary summary;

    own->request.path = own->report.path = task->operands.items[0];
    TRY(task_spare(task, own->request.streams, error));
    TRY(log_read(&own->request, &summary, error));
    own->report = *log_describe(own->request.path, &summary);
    return STATUS_OK;
}

static void print(const struct task *task)
{
    const struct log_report *log = &((const struct log_task *)task)->report;
    struct table rows = {0};

    put_coloured(stdout, log->judgement.verdict, run_state_names[log->run]);
    put_line(stdout, 0, ": ", log->run == RUN_FINISHED ? log->path : log->judgement.reason);
    if (log->simulator)
        TABLE_ROW(&rows, "simulator", log->simulator);
    if (log->has_kernels)
        TABLE_ROW(&rows, "kernels", count_cell(log->kernels));
    if (log->has_cycles)
        TABLE_ROW(&rows, "cycles", count_cell(log->cycles));
    if (log->has_statistics) {
        TABLE_ROW(&rows, "instructions", count_cell(log->instructions));
        TABLE_ROW(&rows, "IPC", real_cell(log->ipc));
    }
    if (log->run == RUN_FINISHED)
        TABLE_ROW(&rows, "self-check",
                  log->self_check_passed ? "passed"
                  : log->trace_mode      ? "none in trace mode; values not checked"
                                         : "no success line; values not checked");
    put_table(stdout, 2, "ll", rows);
    if (log->run != RUN_FINISHED && log->tail[0])
        puts("The log ends:");
    put_log_tail(stdout, log, SIZE_MAX);
}

static int run(int argc, char **argv)
{
    struct log_task own = {{&own.report.judgement, &log_schema, .work = work, .print = print},
                           {.exit_code = EXIT_CODE_UNKNOWN}};
    const struct usage usage = {
        "log [OPTIONS] LOG",
        "Says how a run ended. Exits 0 for finished, 1 for stopped-early, deadlock, crashed or\n"
        "self-check-failed, and 2 if the log cannot be read.",
        "  simverify log hotspot.o1234\n"
        "  simverify log --exit-code $? --stderr run.err --json - run.log",
        1,
        1,
        {{"Options", settings, &own}, {NULL, json_settings, &own.task}},
    };

    return task_run(&own.task, &usage, argc, argv);
}

const struct command log_command = {"log", "say how a run ended, from its log", run};
