#include "driver/run/run_status.h"

#include <string.h>
#include <time.h>

#include "driver/report/log_json.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

const struct setting freshness_settings[] = {
    {"since", "WHEN", "older files are stale: 2025-03-01T22:00, @SECONDS, 12h or a file", to_moment,
     offsetof(struct freshness, since)},
    {"no_freshness", NULL, "ignore the files' times, as for a copied tree", to_switch,
     offsetof(struct freshness, is_off)},
    {0},
};

/* A minute after now, by this machine's clock or the file server's. */
static int64_t latest_time(const struct run_status *run)
{
    int64_t now = time(NULL) * NANOSECONDS;
    int64_t recorded = modified_at(record_path(run->folder, run->benchmark, "json"));

    return (int64_t)min_u64(max_u64((uint64_t)now, (uint64_t)recorded) + 60 * NANOSECONDS,
                            INT64_MAX);
}

const char *run_staleness(const struct run_status *run, const char *path)
{
    int64_t written = run->start ? modified_at(path) : -1;

    /* `run` leaves the files that a pattern matches in place, and such a one would always win. */
    if (run->record.started && written > latest_time(run))
        return permanent_printf("%s: the file may be stale: its time, %s, lies in the future", path,
                                moment_text(written));
    if (written < 0 || written >= run->start)
        return NULL;
    return permanent_printf("%s: the file is stale: it was written at %s, before %s (%s)", path,
                            moment_text(written), run->start_name, moment_text(run->start));
}

const char *run_output(const struct run_status *run, size_t output)
{
    const struct benchmark *benchmark = run->benchmark;
    struct named_file file = benchmark->paths[output].output;

    /* Results in the log come from the very log that was read. */
    if (benchmark->log.path && run->log_path && strcmp(file.path, benchmark->log.path) == 0)
        return run->log_path;
    return file_newest(run->folder, file);
}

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
    bool is_cut = modified_at(record_path(run->folder, run->benchmark, "json")) % NANOSECONDS == 0;

    return is_cut ? start - start % NANOSECONDS : start;
}

static enum status find_start(struct run_status *run, const struct freshness *freshness,
                              struct error *error)
{
    if (freshness->is_off)
        return STATUS_OK;
    offer_start(run, freshness->since, "--since");
    offer_start(run, recorded_start(run), "its run started");
    if (!run->benchmark->started.path)
        return STATUS_OK;

    const char *marker = file_newest(run->folder, run->benchmark->started);
    int64_t marked = modified_at(marker);

    offer_start(run, marked, permanent_printf("the start marker %s", marker));
    if (marked < 0 && run->record.state == RECORD_ABSENT)
        return BAD_DATA(
            error, "%s: the start marker is missing, so nothing shows that the run began", marker);
    return STATUS_OK;
}

static bool is_current(const struct run_status *run, const char *path)
{
    return modified_at(path) >= run->start;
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

    return !path || (stat(path, &file) == 0 && file.st_size == 0);
}

/* Where a pattern found the command's own file, what the command printed still counts. */
static void add_captured(const struct run_status *run, struct named_file named, const char *kind,
                         struct strings *streams)
{
    const char *path = record_path(run->folder, run->benchmark, kind);

    if (named.pattern && run->record.started && is_current(run, path) && !is_empty(path))
        streams->items[streams->count++] = path;
}

static enum status read_log(struct run_status *run, struct log_summary *summary,
                            struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;
    const char *errors = find_stream(run, benchmark->stderr_log, "stderr"), *streams[3];
    const char *failure = benchmark->failure, *stale = run_staleness(run, run->log_path);
    struct log_request request = {run->log_path,
                                  {streams},
                                  run->record.exit_code,
                                  benchmark->success,
                                  {&failure, failure != NULL}};

    if (stale)
        return BAD_DATA(error, "%s", stale);
    if (errors && !is_current(run, errors)) {
        run->note = "standard error not read: it is missing or stale";
        errors = NULL;
    }
    /* An entry that names no log does not promise one, so its recorded exit code speaks. */
    if (!benchmark->log.path && request.exit_code == 0 && is_empty(request.path)) {
        if (is_empty(errors))
            return STATUS_OK;
        request.path = errors;
    } else if (errors) {
        streams[request.streams.count++] = errors;
    }
    add_captured(run, benchmark->log, "log", &request.streams);
    add_captured(run, benchmark->stderr_log, "stderr", &request.streams);

    enum status status = log_read(&request, summary, error);
    if (status != STATUS_OK) {
        error_set(error, error->cause, "cannot read the log: %s", error->message);
        return status;
    }
    run->log = log_json(&request, summary);
    return STATUS_OK;
}

static enum status judge_log(const struct run_status *run, const struct log_summary *summary,
                             struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;

    if (summary->is_trace_mode && benchmark->check != CHECK_COMPLETION)
        return TROUBLE(error,
                       "%s: this is a trace-mode run, which computes no outputs; mark the entry "
                       "\"check: completion\"",
                       run->log_path);
    if (summary->run != RUN_FINISHED)
        return BAD_DATA(error, "%s", summary->reason);
    if (summary->self_check_passed || (benchmark->check != CHECK_LOG && !benchmark->success))
        return STATUS_OK;
    if (benchmark->success)
        return BAD_DATA(error, "%s: no line matches the success line, \"%s\"", run->log_path,
                        benchmark->success);
    return BAD_DATA(error,
                    "%s: no self-check reported success; if the program has a line of its own for "
                    "that, give it as \"success\"",
                    run->log_path);
}

static enum status judge_run(struct run_status *run, const struct freshness *freshness,
                             struct error *error)
{
    const struct benchmark *benchmark = run->benchmark;
    const struct run_record *record = &run->record;
    struct log_summary summary = {RUN_FINISHED};

    TRY(record_load(run->folder, benchmark, &run->record, error));
    if (record->state == RECORD_NOT_STARTED)
        return TROUBLE(error, "the run could not start: %s", record->problem);
    if (record->state == RECORD_PENDING)
        return BAD_DATA(error,
                        "%s: the run did not finish: it is queued or running, or was interrupted; "
                        "`simverify run --resume` completes it",
                        record_path(run->folder, benchmark, "json"));
    TRY(find_start(run, freshness, error));

    run->log_path = find_stream(run, benchmark->log, "log");
    if (!run->log_path)
        return benchmark->check == CHECK_VALUES && !benchmark->success && !benchmark->failure
                   ? STATUS_OK
                   : BAD_DATA(error, "the log is missing: `simverify run` has not run this in %s",
                              run->folder);

    enum status status = read_log(run, &summary, error);
    if (status == STATUS_OK)
        status = judge_log(run, &summary, error);
    if (status == STATUS_TROUBLE ||
        (record->state != RECORD_TIMED_OUT && record->state != RECORD_INTERRUPTED))
        return status;
    return BAD_DATA(error, "%s: the run was stopped early, after %.1f s, by %s", run->log_path,
                    record->seconds,
                    record->state == RECORD_TIMED_OUT ? "its time limit" : "an interrupt");
}

void run_status_read(const struct benchmark *benchmark, const char *folder,
                     const struct freshness *freshness, struct run_status *run)
{
    struct error error;

    *run = (struct run_status){benchmark, folder};

    enum status status = judge_run(run, freshness, &error);
    if (status != STATUS_OK) {
        run->verdict = status == STATUS_BAD_DATA ? VERDICT_FAIL : VERDICT_ERROR;
        run->reason = permanent_printf("%s", error.message);
    }
}
