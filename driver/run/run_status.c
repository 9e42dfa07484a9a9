#include "driver/run/run_status.h"

#include <string.h>

#include "driver/run/hardware.h"
#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

static void offer_start(struct run_status *run, int64_t start, const char *name)
{
    if (start > run->start) {
        run->start = start;
        run->start_name = name;
    }
}

/* An archive may have cut the fractions of seconds from the files' times, but not from this one. */
static int64_t recorded_start(const struct run_status *run)
{
    int64_t start = run->record.started;
    bool is_cut =
        start && modified_at(record_path(run->folder, run->benchmark, "json")) % NANOSECONDS == 0;

    return is_cut ? start - start % NANOSECONDS : start;
}

static enum status find_start(struct run_status *run, struct error *error)
{
    if (run->freshness.is_off)
        return STATUS_OK;
    offer_start(run, run->freshness.since, "--since");
    offer_start(run, recorded_start(run), "its run started");
    if (!run->benchmark->started.path)
        return STATUS_OK;

    const char *marker = file_newest(run->folder, run->benchmark->started);
    int64_t marked = modified_at(marker);

    strings_add(&run->evidence, marker);
    offer_start(run, marked, permanent_printf("the start marker %s", marker));
    if (marked < 0 && run->record.state == RECORD_ABSENT)
        return FAULT(error, CAUSE_MISSING,
                     "%s: the start marker is missing, so nothing shows that the run began",
                     marker);
    return STATUS_OK;
}

/* One that cannot be reached may be, and reading it will say why it cannot. */
static bool is_current(const struct run_status *run, const char *path)
{
    int64_t written = modified_at(path);

    return written < 0 ? !is_absent(path) : written >= run->start;
}

/* The file that the entry names, or else the stream that `run` captured. NULL if neither. */
static const char *find_stream(const struct run_status *run, struct named_file named,
                               const char *kind)
{
    const char *path = named.path ? file_newest(run->folder, named) : NULL;

    if (run->record.state == RECORD_ABSENT || (path && is_current(run, path)))
        return path;

    const char *captured = record_path(run->folder, run->benchmark, kind);
    return !path || (named.pattern && is_current(run, captured)) ? captured : path;
}

static bool is_empty(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0 && file.st_size == 0;
}

static void add_stream(const struct run_status *run, const char *path, struct strings *streams)
{
    if (is_current(run, path) && !is_empty(path) && !same_file(path, run->log_path) &&
        !strings_have(*streams, path))
        strings_add(streams, path);
}

/* Where a pattern found the command's own files, what the command printed still counts. */
static struct strings find_other_streams(struct run_status *run)
{
    const struct benchmark *benchmark = run->benchmark;
    const char *errors = find_stream(run, benchmark->stderr_log, "stderr");
    struct strings streams = {0}, matches = {0};

    if (errors && !is_current(run, errors))
        strings_add(&run->notes, "standard error not read: it is missing or stale");
    else if (errors)
        add_stream(run, errors, &streams);
    if (benchmark->stderr_log.pattern && run->start)
        matches = files_named(run->folder, benchmark->stderr_log);
    EACH (match, matches)
        add_stream(run, *match, &streams);
    if (benchmark->log.pattern && run->record.started)
        add_stream(run, record_path(run->folder, benchmark, "log"), &streams);
    if (benchmark->stderr_log.pattern && run->record.started)
        add_stream(run, record_path(run->folder, benchmark, "stderr"), &streams);
    return streams;
}

struct log_report *log_describe(const char *path, const struct log_summary *summary)
{
    struct log_report *log =
        NEW(struct log_report, .path = path, .is_read = true, .run = summary->run,
            .self_check_passed = summary->self_check_passed, .trace_mode = summary->is_trace_mode,
            .simulator = summary->simulator, .build = text_or_null(summary->version),
            .kernel = text_or_null(summary->kernel), .evidence = text_or_null(summary->evidence),
            .at_instruction_limit = summary->at_instruction_limit,
            .has_kernels = summary->has_kernels, .has_cycles = summary->has_cycles,
            .has_statistics = summary->has_statistics, .kernels = summary->kernels,
            .cycles = summary->cycles, .instructions = summary->instructions, .ipc = summary->ipc,
            .launch = summary->launch, .tail = permanent_text(summary->tail));

    judge(&log->judgement, summary->cause, "%s", summary->reason);
    return log;
}

static enum status read_log(const struct run_status *run, const char *path, struct strings streams,
                            struct log_report **log, struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;
    struct log_request request = {.path = path,
                                  .streams = streams,
                                  .exit_code = run->record.started ? run->record.exit_code
                                                                   : EXIT_CODE_UNKNOWN,
                                  .success = benchmark->success,
                                  .failures = benchmark->failures,
                                  .not_failures = benchmark->not_failures};
    struct log_summary summary;
    enum status status = log_read(&request, &summary, error);

    if (status != STATUS_OK) {
        error_set(error, error->cause, "cannot read the log: %s", error->message);
        return status;
    }
    *log = log_describe(path, &summary);
    return STATUS_OK;
}

/* Groups stop a long run at a number of instructions on purpose, and only want it to get there. */
static bool has_finished(const struct run_status *run, const struct log_report *log)
{
    return log->run == RUN_FINISHED ||
           (log->at_instruction_limit && run->benchmark->check == CHECK_COMPLETION);
}

static enum status judge_ending(const struct run_status *run, const struct log_report *log,
                                struct error *error)
{
    if (log->trace_mode && run->benchmark->check != CHECK_COMPLETION)
        return TROUBLE(error,
                       "%s: this is a trace-mode run, which computes no outputs; mark the entry "
                       "\"check: completion\"",
                       log->path);
    return has_finished(run, log) ? STATUS_OK
                                  : FAULT(error, log->judgement.cause, "%s", log->judgement.reason);
}

/* A further log of the same run. It takes the main one's place if only it shows a failure. */
static enum status read_further_log(struct run_status *run, const char *path, struct error *error)
{
    struct log_report *log;

    TRY(read_log(run, path, (struct strings){0}, &log, error));
    if (!run->log || !has_finished(run, log))
        run->log = log;
    return judge_ending(run, log, error);
}

static enum status judge_self_check(const struct run_status *run, struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;

    if ((run->log && run->log->self_check_passed) ||
        (benchmark->check != CHECK_LOG && !benchmark->success))
        return STATUS_OK;
    if (benchmark->success)
        return FAULT(error, CAUSE_NO_SELF_CHECK, "%s: no line matches the success line, \"%s\"",
                     run->log_path, benchmark->success);
    return FAULT(error, CAUSE_NO_SELF_CHECK,
                 "%s: no self-check reported success; if the program has a line of its own for "
                 "that, give it as \"success\"",
                 run->log_path);
}

/* A mistyped name would hide every crash. A pattern may find nothing, if the streams were joined.
 */
static enum status check_stderr_exists(const struct run_status *run, struct error *error)
{
    struct named_file named = run->benchmark->stderr_log;
    const char *path = named.path && !named.pattern ? path_join(run->folder, named.path) : NULL;

    if (path && is_absent(path))
        return FAULT(error, CAUSE_MISSING, "%s: the file for standard error is missing", path);
    return STATUS_OK;
}

static enum status judge_logs(struct run_status *run, struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;
    const char *path = run->log_path, *stale = run_staleness(run, path);
    struct strings streams = find_other_streams(run), matches = {0};

    if (stale)
        return FAULT(error, CAUSE_STALE, "%s", stale);
    EACH (stream, streams)
        strings_add(&run->evidence, *stream);
    /* An entry that names no log does not promise one, so its recorded exit code speaks. */
    if (!benchmark->log.path && run->record.exit_code == 0 && is_empty(path)) {
        if (streams.count == 0)
            return judge_self_check(run, error);
        path = streams.items[--streams.count];
    }
    TRY(read_log(run, path, streams, &run->log, error));
    TRY(judge_ending(run, run->log, error));
    TRY(check_stderr_exists(run, error));
    /* Accel-Sim's job script prints lines of its own, even if the program never starts. */
    if (benchmark->check == CHECK_COMPLETION && is_launched_job(benchmark) &&
        !run->record.started && !run->log->simulator)
        return FAULT(error, CAUSE_CRASHED, "%s: the simulator never started", path);
    if (run->log->run != RUN_FINISHED)
        strings_add(&run->notes, "it ran up to its instruction limit");

    /* With a known start, every newer match is of this run, such as one log for each rank. */
    if (benchmark->log.pattern && run->start)
        matches = files_named(run->folder, benchmark->log);
    EACH (match, matches)
        if (strcmp(*match, path) != 0 && is_current(run, *match) && !is_empty(*match))
            TRY(read_further_log(run, *match, error));
    return judge_self_check(run, error);
}

static enum status judge_supervision(const struct run_status *run, enum status of_logs,
                                     struct error *error)
{
    const struct run_record *record = &run->record;
    const char *kernel = run->log ? run->log->kernel : NULL;

    if (of_logs != STATUS_TROUBLE &&
        (record->state == RECORD_TIMED_OUT || record->state == RECORD_INTERRUPTED))
        return FAULT(error, CAUSE_STOPPED_EARLY,
                     "%s: the run was stopped early, after %.1f s, by %s%s%s", run->log_path,
                     record->seconds,
                     record->state == RECORD_TIMED_OUT ? "its time limit" : "an interrupt",
                     kernel ? ", in kernel " : "", kernel ? kernel : "");
    if (of_logs == STATUS_OK && record->left_work_running)
        return FAULT(error, CAUSE_STOPPED_EARLY,
                     "%s: the command left work running in the background, which had to be killed; "
                     "end the command with \"wait\", or stop its helpers itself",
                     run->log_path);
    return of_logs;
}

static enum status judge_run(struct run_status *run, struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;
    const char *record = record_path(run->folder, benchmark, "json");

    TRY(record_load(run->folder, benchmark, &run->record, error));
    if (benchmark->command || run->record.state != RECORD_ABSENT)
        strings_add(&run->evidence, record);
    if (run->record.state == RECORD_NOT_STARTED)
        return TROUBLE(error, "the run could not start: %s", run->record.problem);
    if (run->record.state == RECORD_PENDING)
        return FAULT(error, CAUSE_MISSING,
                     "%s: the run did not finish: it is queued or running, or was interrupted; "
                     "`simverify run --resume` completes it",
                     record);
    TRY(find_start(run, error));

    run->log_path = find_stream(run, benchmark->log, "log");
    if (run->log_path)
        return judge_supervision(run, judge_logs(run, error), error);
    if (benchmark->check == CHECK_VALUES && !benchmark->success && !benchmark->failures.count)
        return STATUS_OK;
    return FAULT(error, CAUSE_MISSING, "the log is missing: `simverify run` has not run this in %s",
                 run->folder);
}

void run_status_read(struct run_status *run)
{
    struct error error;

    judge_status(&run->judgement, judge_run(run, &error), &error);
}

void run_read_printed_output(struct run_status *run, const char *path)
{
    struct error error;

    if (run->judgement.verdict == VERDICT_PASS &&
        !(run->log_path && same_file(path, run->log_path)) && !run_staleness(run, path) &&
        log_is_simulators(path))
        judge_status(&run->judgement, read_further_log(run, path, &error), &error);
}

/* What has changed since the recorded run, or NULL. */
static const char *change_since(const struct run_status *run, const char *simulator)
{
    const struct run_record *record = &run->record;

    if (run->benchmark->command && record->fingerprint &&
        !same_text(record->fingerprint, plan_fingerprint(run->benchmark)))
        return permanent_printf(
            "the manifest's command, env or vars have changed since it ran \"%s\"",
            record->command ? record->command : "");
    if (simulator && record->simulator && strcmp(simulator, record->simulator) != 0)
        return permanent_printf("it ran on the simulator \"%s\", not \"%s\"", record->simulator,
                                simulator);
    return NULL;
}

void run_check_command(struct run_status *run, const char *simulator)
{
    const char *change = change_since(run, simulator);

    if (!change)
        return;
    run->judgement =
        run->judgement.verdict == VERDICT_ERROR ? run->judgement : (struct judgement){0};
    judge(&run->judgement, CAUSE_STALE,
          "%s: the run is stale: %s; `simverify run --resume` runs it again",
          record_path(run->folder, run->benchmark, "json"), change);
}
