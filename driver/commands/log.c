#include <string.h>

#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/report/log_json.h"
#include "driver/system/files.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

struct log_command {
    struct log_request request;
    const char *json;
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

static const struct setting settings[] = {
    {"exit_code", "N", "the run's exit code, if it is known", to_exit_code,
     offsetof(struct log_command, request.exit_code)},
    {"stderr", "FILE", "what the run wrote to standard error; may be repeated", to_strings,
     offsetof(struct log_command, request.streams)},
    {"success", "REGEX", "the self-check's success line, in place of the known ones", to_text,
     offsetof(struct log_command, request.success)},
    {"failure", "REGEX", "a failure line, beside the known ones; may be repeated", to_strings,
     offsetof(struct log_command, request.failures)},
    {"not_failure", "REGEX", "a line that only looks like a failure; may be repeated", to_strings,
     offsetof(struct log_command, request.not_failures)},
    {"json", "FILE", "write the result as JSON; - for standard output", to_text,
     offsetof(struct log_command, json)},
    {0},
};

static void print_summary(const struct log_summary *summary, const json_t *log)
{
    json_t *rows = json_array();

    put_coloured(stdout, summary->run == RUN_FINISHED ? VERDICT_PASS : VERDICT_FAIL,
                 run_state_names[summary->run]);
    fputs(": ", stdout);
    put_text(stdout, get_text(log, summary->run == RUN_FINISHED ? "path" : "reason"));
    putchar('\n');
    if (summary->is_simulator)
        TABLE_ROW(rows, "simulator", summary->simulator);
    if (summary->has_kernels)
        TABLE_ROW(rows, "kernels", COUNT_CELL(log, "kernels"));
    if (summary->has_cycles)
        TABLE_ROW(rows, "cycles", COUNT_CELL(log, "cycles"));
    if (summary->has_statistics) {
        TABLE_ROW(rows, "instructions", COUNT_CELL(log, "instructions"));
        TABLE_ROW(rows, "IPC", REAL_CELL(log, "ipc"));
    }
    if (summary->run == RUN_FINISHED)
        TABLE_ROW(rows, "self-check",
                  summary->self_check_passed ? "passed"
                  : summary->is_trace_mode   ? "none in trace mode; values not checked"
                                             : "no success line; values not checked");
    put_table(stdout, 2, "ll", rows);
    if (summary->run == RUN_FINISHED || !summary->tail[0])
        return;
    puts("The log ends:");
    for (const char *line = summary->tail; *line; line += *line == '\n') {
        char text[sizeof summary->tail];
        int length = (int)strcspn(line, "\n");

        snprintf(text, sizeof text, "  %.*s", length, line);
        put_text(stdout, text);
        putchar('\n');
        line += length;
    }
}

static enum status parse(struct log_command *command, int argc, char **argv, struct error *error)
{
    const struct usage usage = {
        "log [OPTIONS] LOG",
        "Says how a run ended. Exits 0 for finished, 1 for stopped-early, deadlock, crashed or\n"
        "self-check-failed, and 2 if the log cannot be read.",
        "  simverify log hotspot.o1234\n"
        "  simverify log --exit-code $? --stderr run.err --json - run.log",
        1,
        1,
        {{"Options", settings, command}},
    };
    struct strings operands;

    TRY(arguments_parse(&usage, argc, argv, &operands, error));
    command->request.path = operands.items[0];
    for (size_t i = 0; i < command->request.streams.count; i++)
        TRY(file_check_spared(command->json, command->request.streams.items[i], error));
    return file_check_spared(command->json, command->request.path, error);
}

static int run(int argc, char **argv)
{
    struct log_command command = {.request.exit_code = EXIT_CODE_UNKNOWN};
    struct log_summary summary;
    struct error error;
    json_t *log;

    if (parse(&command, argc, argv, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    enum verdict verdict = VERDICT_ERROR;
    if (log_read(&command.request, &summary, &error) == STATUS_OK) {
        verdict = summary.run == RUN_FINISHED ? VERDICT_PASS : VERDICT_FAIL;
        log = json_document(log_json(&command.request, &summary));
    } else {
        /* It gets a report too, so that an earlier one cannot pass for this log's. */
        complain("%s", error.message);
        log = json_document(json_object());
        set_verdict(log, verdict, error.message);
    }
    if (command.json && json_save(log, command.json, &error) != STATUS_OK) {
        complain("%s", error.message);
        verdict = VERDICT_ERROR;
    }
    if (verdict != VERDICT_ERROR && !is_standard_output(command.json))
        print_summary(&summary, log);
    json_decref(log);
    return (int)verdict;
}

const struct command log_command = {"log", "say how a run ended, from its log", run};
