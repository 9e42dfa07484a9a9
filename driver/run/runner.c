#include "driver/run/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/run/plan.h"
#include "driver/support/files.h"
#include "driver/support/keep.h"
#include "driver/support/pool.h"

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

/* The files that a run is expected to write. */
static struct patterns files_of(const struct plan *plan)
{
    struct patterns files = {0};

    *KEEP_PUSH(files.items, files.count) = plan->log;
    *KEEP_PUSH(files.items, files.count) = plan->stderr_log;
    for (size_t i = 0; i < plan->benchmark->request_count; i++)
        *KEEP_PUSH(files.items, files.count) = plan->benchmark->requests[i].output;
    return files;
}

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
    struct patterns files = files_of(plan);
    struct process process = plan->process;

    TRY(make_folders(process.directory, error));
    for (size_t i = 0; i < files.count; i++)
        if (!strpbrk(files.items[i], "*?") || access(files.items[i], F_OK) == 0 || i < 2)
            TRY(move_aside(files.items[i], error));
    TRY(open_stream(plan->log, &process.out, error));
    TRY(open_stream(plan->stderr_log, &process.err, error));
    /* A file server's clock may differ from this machine's, and it dates the outputs. */
    record->started = modified_at(plan->log);
    return process_run(&process, record, error);
}

static json_t *run_job(void *context, size_t job)
{
    const struct queue *queue = context;
    const struct plan *plan = &queue->plans[job];
    struct run_record record = {.command = plan->command};
    json_t *result = json_object();
    struct error error;

    if (carry_out(plan, &record, &error) != STATUS_OK) {
        record.state = RECORD_NOT_STARTED;
        record.problem = keep_printf("%s", error.message);
    }
    if (record_save(queue->outputs, plan->benchmark, &record, &error) != STATUS_OK)
        set_text(result, "problem", error.message);
    return result;
}

static const char *job_name(void *context, size_t job)
{
    return ((const struct queue *)context)->plans[job].benchmark->name;
}

/* `owners` maps each file that is spoken for to its owner's description. */
static enum status claim_files(json_t *owners, const struct plan *plan, struct error *error)
{
    const char *name = plan->benchmark->name, *own = keep_printf("written by \"%s\"", name);
    struct patterns files = files_of(plan);

    for (size_t i = 0; i < files.count; i++) {
        const char *path = path_absolute(files.items[i]), *owner = get_text(owners, path);

        if (owner[0] && strcmp(owner, own) != 0)
            return TROUBLE(error, "\"%s\" would write %s, which is %s; give it a path of its own",
                           name, files.items[i], owner);
        json_object_set_new_nocheck(owners, path, json_text(own));
    }
    return STATUS_OK;
}

static bool is_done(const struct plan *plan, const char *outputs)
{
    struct run_record record;

    return record_load(outputs, plan->benchmark, &record, &(struct error){0}) == STATUS_OK &&
           record.state >= RECORD_TIMED_OUT && strcmp(record.command, plan->command) == 0;
}

static enum status fill_queue(const struct runner *runner, const struct suite *suite,
                              const json_t *verdicts, json_t *owners, struct queue *queue,
                              struct error *error)
{
    const struct manifest *manifest = &suite->manifest;

    for (size_t i = 0; i < manifest->count; i++)
        for (size_t output = 0; output < manifest->benchmarks[i].request_count; output++)
            json_object_set_new_nocheck(
                owners, path_absolute(manifest->benchmarks[i].requests[output].golden),
                json_string("a golden (are --outputs and --golden the same folder?)"));
    for (size_t i = 0; i < manifest->count; i++) {
        struct plan plan;

        if (!manifest->benchmarks[i].command)
            continue;
        TRY(plan_make(&manifest->benchmarks[i], suite->outputs, runner->launcher, &plan, error));
        TRY(claim_files(owners, &plan, error));
        if (verdicts ? get_verdict(json_array_get(verdicts, i)) != VERDICT_PASS
                     : !runner->resume || !is_done(&plan, suite->outputs))
            *KEEP_PUSH(queue->plans, queue->count) = plan;
    }
    return STATUS_OK;
}

enum status runner_run(const struct runner *runner, const struct suite *suite,
                       const json_t *verdicts, struct error *error)
{
    struct queue queue = {suite->outputs};
    json_t *owners = json_object(), *result;
    enum status status = fill_queue(runner, suite, verdicts, owners, &queue, error);
    size_t job;

    json_decref(owners);
    if (status != STATUS_OK || queue.count == 0)
        return status;
    TRY(folder_claim(path_join(suite->outputs, RECORD_FOLDER), error));
    /* If this process is killed, yesterday's record must not vouch for a run that never began. */
    for (job = 0; job < queue.count; job++)
        TRY(record_save(suite->outputs, queue.plans[job].benchmark,
                        &(struct run_record){RECORD_PENDING, queue.plans[job].command}, error));

    json_t *results =
        pool_run(&(struct pool){queue.count, suite->jobs, &queue, run_job, .name = job_name});
    json_array_foreach (results, job, result)
        if (json_object_get(result, "problem"))
            status = TROUBLE(error, "%s", get_text(result, "problem"));
    json_decref(results);
    return status;
}
