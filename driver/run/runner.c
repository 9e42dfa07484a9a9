#include "driver/run/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "driver/run/path_conflicts.h"
#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/pool.h"

struct queue {
    const char *outputs;
    struct plan *plans;
    size_t count;
};

static SETTER(to_launcher)
{
    (void)target, (void)error;
    *(const char **)slot = text;
    return STATUS_OK;
}

const struct setting runner_settings[] = {
    {"launcher", "PREFIX", "goes before each command, in place of the manifest's", to_launcher,
     offsetof(struct runner, launcher)},
    {"resume", NULL, "run only what an interrupted run left undone", to_switch,
     offsetof(struct runner, resume)},
    {"rerun_failed", NULL, "run only what does not pass now", to_switch,
     offsetof(struct runner, rerun_failed)},
    {"no_verify", NULL, "only run, as before `bless`; exits 0 if every run finished", to_switch,
     offsetof(struct runner, no_verify)},
    {0},
};

static enum status move_aside(const char *path, struct error *error)
{
    struct stat file;
    const char *kept;

    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return make_folders(path_folder(path), error);
    TRY(earlier_name(path, &kept, error));
    if (rename(path, kept) != 0)
        return TROUBLE(error, "cannot move %s to %s: %s", path, kept, strerror(errno));
    return STATUS_OK;
}

static enum status open_stream(const char *path, int *descriptor, struct error *error)
{
    /* Appending lets both streams share a file. */
    *descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return *descriptor < 0 ? TROUBLE(error, "cannot write %s: %s", path, strerror(errno))
                           : STATUS_OK;
}

static enum status carry_out(const struct plan *plan, struct run_record *record,
                             struct error *error)
{
    struct process process = plan->process;

    TRY(make_folders(process.directory, error));
    TRY(move_aside(plan->log, error));
    TRY(move_aside(plan->stderr_log, error));
    for (size_t i = 0; i < plan->benchmark->request_count; i++) {
        const char *output = plan->benchmark->requests[i].output;

        if (!plan->benchmark->paths[i].output.pattern || access(output, F_OK) == 0)
            TRY(move_aside(output, error));
    }
    TRY(open_stream(plan->log, &process.out, error));
    TRY(open_stream(plan->stderr_log, &process.err, error));
    /* A file server's clock may differ from this machine's, and it dates the outputs. */
    record->started = modified_at(plan->log);
    return process_run(&process, record, error);
}

/* Takes a lock that the command inherits, so that it holds even if every simverify is killed. */
static bool is_still_running(const char *outputs, const struct benchmark *benchmark)
{
    int lock = open(record_path(outputs, benchmark, "lock"), O_WRONLY | O_CREAT, 0666);

    return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

static json_t *run_job(void *context, size_t job)
{
    const struct queue *queue = context;
    const struct plan *plan = &queue->plans[job];
    struct run_record record = {.command = plan->command, .fingerprint = plan->fingerprint};
    json_t *result = json_object();
    struct error error;

    if (is_still_running(queue->outputs, plan->benchmark)) {
        set_text(result, "problem",
                 permanent_printf(
                     "an earlier run of \"%s\" is still going in %s; wait for it, or end it",
                     plan->benchmark->name, queue->outputs));
        return result;
    }
    if (carry_out(plan, &record, &error) != STATUS_OK) {
        record.state = RECORD_NOT_STARTED;
        record.problem = permanent_printf("%s", error.message);
    }
    if (record_save(queue->outputs, plan->benchmark, &record, &error) != STATUS_OK)
        set_text(result, "problem", error.message);
    return result;
}

static const char *job_name(void *context, size_t job)
{
    return ((const struct queue *)context)->plans[job].benchmark->name;
}

static bool is_needed(const struct runner *runner, const struct run_scope *scope,
                      const struct plan *plan, const json_t *verdict)
{
    struct run_record record;

    if ((!runner->resume && !verdict) || record_load(scope->suite->outputs, plan->benchmark,
                                                     &record, &(struct error){0}) != STATUS_OK)
        return true;

    bool has_changed = strcmp(record.fingerprint, plan->fingerprint) != 0;
    if (verdict)
        return get_verdict(verdict) != VERDICT_PASS ||
               (record.state != RECORD_ABSENT && has_changed);
    return record.state < RECORD_TIMED_OUT || record.started < scope->since || has_changed ||
           strcmp(record.command, plan->command) != 0;
}

static enum status fill_queue(const struct runner *runner, const struct run_scope *scope,
                              struct queue *queue, struct error *error)
{
    const struct manifest *manifest = &scope->suite->manifest;

    for (size_t i = 0; i < manifest->count; i++) {
        struct plan plan;

        if (!manifest->benchmarks[i].command)
            continue;
        TRY(plan_make(&manifest->benchmarks[i], queue->outputs, runner->launcher, &plan, error));
        if (is_needed(runner, scope, &plan, json_array_get(scope->verdicts, i)))
            *PERMANENT_PUSH(queue->plans, queue->count) = plan;
    }
    return STATUS_OK;
}

/* If a run never begins, yesterday's record must not vouch for it. */
static enum status mark_pending(const char *outputs, const struct benchmark *benchmark,
                                struct error *error)
{
    return record_save(outputs, benchmark, &(struct run_record){RECORD_PENDING}, error);
}

/* The first shard to start does this for all of them, since another may be lost in the queue. */
static enum status begin_night(const struct run_scope *scope, struct error *error)
{
    const char *outputs = scope->suite->outputs;
    const char *path =
        path_join(outputs, permanent_printf(RECORD_FOLDER "/%s.night", scope->night));
    enum status status = STATUS_OK;
    int marker;

    TRY(open_stream(path, &marker, error));
    flock(marker, LOCK_EX);
    if (lseek(marker, 0, SEEK_END) == 0) {
        for (size_t i = 0; status == STATUS_OK && i < scope->whole->count; i++)
            if (scope->whole->benchmarks[i].command)
                status = mark_pending(outputs, &scope->whole->benchmarks[i], error);
        if (status == STATUS_OK && write(marker, "\n", 1) != 1)
            status = TROUBLE(error, "cannot write %s: %s", path, strerror(errno));
    }
    close(marker);
    return status;
}

enum status runner_run(const struct runner *runner, const struct run_scope *scope,
                       struct error *error)
{
    const struct suite *suite = scope->suite;
    struct queue queue = {suite->outputs};
    enum status status = STATUS_OK;
    json_t *result;
    size_t job;

    TRY(check_path_conflicts(scope->whole, suite->outputs, scope->against, error));
    TRY(fill_queue(runner, scope, &queue, error));
    if (queue.count == 0)
        return STATUS_OK;
    TRY(folder_claim(path_join(suite->outputs, RECORD_FOLDER), error));
    if (scope->night && !runner->resume && !runner->rerun_failed)
        TRY(begin_night(scope, error));
    for (job = 0; job < queue.count; job++)
        TRY(mark_pending(suite->outputs, queue.plans[job].benchmark, error));

    json_t *results =
        pool_run(&(struct pool){queue.count, suite->jobs, &queue, run_job, .name = job_name});
    json_array_foreach (results, job, result)
        if (json_object_get(result, "problem"))
            status = TROUBLE(error, "%s", get_text(result, "problem"));
    json_decref(results);
    return status;
}
