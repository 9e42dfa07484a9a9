#include "driver/run/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "driver/check/check.h"
#include "driver/run/path_conflicts.h"
#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "readers/input/signature.h"

/* A limit from the last good time is never less, for start-up alone can vary by this much. */
#define MIN_RELATIVE_LIMIT 5.0

/* A shard that finished this long ago, and now starts under the same id, begins another night. */
#define NIGHTS_APART (12 * 3600 * NANOSECONDS)

static SETTER(to_launcher)
{
    (void)target, (void)error;
    *(const char **)slot = text;
    return STATUS_OK;
}

const struct setting runner_settings[] = {
    {"launcher", "PREFIX", "goes before each command, in place of the manifest's", to_launcher,
     offsetof(struct runner, launcher), LIST_LAST_WINS},
    {"resume", NULL, "run only what an interrupted run left undone", to_switch,
     offsetof(struct runner, resume)},
    {"rerun_failed", NULL, "run only what does not pass now", to_switch,
     offsetof(struct runner, rerun_failed)},
    {"follow", NULL, "run failed captures again on the golden's values, to rank suspect opcodes",
     to_switch, offsetof(struct runner, follow)},
    {"no_verify", NULL, "only run, as before `bless`; exits 0 if every run finished", to_switch,
     offsetof(struct runner, no_verify)},
    {0},
};

/* Leaves a place where the program can write the file, or fill the folder, anew. */
static enum status clear_away(const char *path, struct error *error)
{
    struct stat file;
    const char *kept;

    if (stat(path, &file) != 0 || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
        return make_folders(path_folder(path), error);
    /* A link to a folder is where the user wants it filled, such as on another disk. */
    path = S_ISDIR(file.st_mode) ? path_absolute(path) : path;
    TRY(move_aside(path, &kept, error));
    return S_ISDIR(file.st_mode) ? make_folders(path, error) : STATUS_OK;
}

struct linked_files {
    struct judgement judgement;
    struct strings files;
};

#define OWNER struct linked_files
static SCHEMA(linked_files_schema, JUDGEMENT_MEMBERS, {VALUE("files", files), IS_PATH});
#undef OWNER

static void list_linked_files(const struct pool *pool, size_t job, void *result)
{
    const struct request *request = pool->context;
    struct read_options options = request_read_options(request, false);
    struct source *source;
    struct error error;

    (void)job;
    if (reader_open(request->output, &options, &source, &error) == STATUS_OK)
        files_behind(source, &request->policy, &((struct linked_files *)result)->files, &error);
    source_close(source);
}

/* The files that an earlier output takes values from. Only a format with a signature has any. */
static struct strings linked_files(const struct request *request)
{
    struct linked_files linked = {0};
    struct input input;

    if (input_open_stored(&input, request->output, &(struct error){0}) != STATUS_OK)
        return linked.files;
    if (reader_by_signature(&input))
        pool_run_one(&linked_files_schema, list_linked_files, request, &linked);
    input_close(&input);
    return linked.files;
}

/* A linked file outside the outputs, or among the goldens, is someone else's and stays. */
static enum status clear_output(const struct suite *suite, const struct request *request,
                                struct error *error)
{
    const char *outputs = path_absolute(suite->outputs), *goldens = path_absolute(suite->golden);
    struct strings linked = linked_files(request);

    TRY(clear_away(request->output, error));
    EACH (file, linked)
        if (!is_absent(*file) && path_within(outputs, path_absolute(*file)) &&
            (!path_within(goldens, path_absolute(*file)) ||
             (path_within(goldens, outputs) && strcmp(goldens, outputs) != 0)))
            TRY(clear_away(*file, error));
    return STATUS_OK;
}

/*
 * A command that once made its output folder may say `mkdir` or `cp -r`, which need it absent. This
 * file remembers that.
 */
static const char *maker_mark(const struct suite *suite, const struct benchmark *benchmark,
                              size_t output)
{
    return record_path(suite->outputs, benchmark,
                       permanent_printf("%.12s-makes-%zu", plan_fingerprint(benchmark), output));
}

static enum status open_stream(const char *path, int *descriptor, struct error *error)
{
    /* Appending lets both streams share a file. */
    *descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return *descriptor < 0 ? TROUBLE(error, "cannot write %s: %s", path, strerror(errno))
                           : STATUS_OK;
}

static enum status carry_out(const struct suite *suite, const struct plan *plan,
                             struct run_record *record, struct error *error)
{
    const struct benchmark *benchmark = plan->benchmark;
    struct process process = plan->process;
    struct counts absent = {0};

    for (size_t i = 0; i < benchmark->request_count; i++) {
        const char *output = benchmark->requests[i].output;

        if (benchmark->paths[i].output.pattern && is_absent(output))
            continue;
        TRY(clear_output(suite, &benchmark->requests[i], error));
        if (output[strlen(output) - 1] == '/')
            TRY(make_folders(output, error));
        else if (!is_absent(maker_mark(suite, benchmark, i)))
            rmdir(output);
        else if (is_absent(output))
            *PUSH(absent) = i;
    }
    if (!is_folder(plan->log))
        TRY(clear_away(plan->log, error));
    if (!is_folder(plan->stderr_log))
        TRY(clear_away(plan->stderr_log, error));
    TRY(make_folders(process.directory, error));
    TRY(open_stream(plan->log, &process.out, error));
    TRY(open_stream(plan->stderr_log, &process.err, error));
    /* A file server's clock may differ from this machine's, and it dates the outputs. */
    record->started = modified_at(plan->log);
    TRY(process_run(&process, record, error));
    EACH (output, absent) {
        int mark;

        if (is_folder(benchmark->requests[*output].output)) {
            TRY(open_stream(maker_mark(suite, benchmark, *output), &mark, error));
            close(mark);
        }
    }
    return STATUS_OK;
}

/* Takes a lock that the command inherits, so that it holds even if every simverify is killed. */
static bool is_still_running(const char *outputs, const struct benchmark *benchmark)
{
    int lock = open(record_path(outputs, benchmark, "lock"), O_WRONLY | O_CREAT, 0666);

    return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

struct job_result {
    struct judgement judgement;
    const char *problem; /* One that no record tells of. */
};

#define OWNER struct job_result
static SCHEMA(job_schema, JUDGEMENT_MEMBERS, {VALUE("problem", problem)});
#undef OWNER

static const struct plan *plan_of(const struct pool *pool, size_t job)
{
    return &((const struct plan *)pool->items)[job];
}

static void run_job(const struct pool *pool, size_t job, void *result)
{
    const struct run_scope *scope = pool->context;
    const struct plan *plan = plan_of(pool, job);
    const char *outputs = scope->suite->outputs,
               **problem = &((struct job_result *)result)->problem;
    struct run_record record = {.command = plan->command,
                                .directory =
                                    plan->program ? path_absolute(plan->process.directory) : NULL,
                                .program = plan->program,
                                .fingerprint = plan_fingerprint(plan->benchmark),
                                .simulator = scope->simulator};
    struct error error;

    if (is_still_running(outputs, plan->benchmark)) {
        *problem = permanent_printf(
            "an earlier run of \"%s\" is still going in %s; wait for it, or end it",
            plan->benchmark->name, outputs);
        return;
    }
    if (carry_out(scope->suite, plan, &record, &error) != STATUS_OK) {
        record.state = RECORD_NOT_STARTED;
        record.problem = permanent_text(error.message);
    }
    if (record_save(outputs, plan->benchmark, record, &error) != STATUS_OK)
        *problem = permanent_text(error.message);
}

static const char *job_name(const struct pool *pool, size_t job)
{
    return plan_of(pool, job)->benchmark->name;
}

static bool goes_on(const struct pool *pool, size_t job, const void *result)
{
    const struct run_scope *scope = pool->context;
    ptrdiff_t position = plan_of(pool, job)->benchmark - scope->suite->manifest.benchmarks;

    (void)result;
    return !scope->goes_on || scope->goes_on(scope->context, (size_t)position);
}

static bool is_undone(const struct run_scope *scope, const struct plan *plan)
{
    struct run_record record;

    return record_load(scope->suite->outputs, plan->benchmark, &record, &(struct error){0}) !=
               STATUS_OK ||
           record.state < RECORD_TIMED_OUT || record.started < scope->since ||
           !same_text(record.fingerprint, plan_fingerprint(plan->benchmark)) ||
           !same_text(record.command, plan->command) ||
           (scope->simulator && !same_text(record.simulator, scope->simulator));
}

static double time_limit_of(const struct time_limit *limit, double good_seconds)
{
    double seconds = limit->seconds > 0 ? limit->seconds : INFINITY;

    if (limit->multiple > 0 && good_seconds > 0)
        return fmin(seconds, fmax(limit->multiple * good_seconds, MIN_RELATIVE_LIMIT));
    return seconds;
}

/* Until there is a golden, a program that is to run on its uploads runs on its own. */
static struct strings capture_options(const struct runner *runner, const struct run_scope *scope,
                                      const struct benchmark *benchmark)
{
    struct strings options = {0};

    if (!benchmark->is_captured)
        return options;

    size_t last = benchmark->request_count - 1;
    const char *golden = scope->against
                             ? path_join(scope->against, benchmark->paths[last].output.path)
                             : benchmark->requests[last].golden;

    if (runner->follow ||
        (benchmark->capture_mode == CAPTURE_GOLDEN_UPLOADS && !is_absent(golden))) {
        strings_add(&options, runner->follow ? "--follow" : "--uploads-from");
        strings_add(&options, path_absolute(golden));
    } else if (benchmark->capture_mode == CAPTURE_RESULTS_ONLY) {
        strings_add(&options, "--results-only");
    }
    strings_add(&options, "-o");
    strings_add(&options, path_absolute(benchmark->requests[last].output));
    return options;
}

typedef LIST_OF(struct plan) plan_list;

static enum status make_plans(const struct runner *runner, const struct run_scope *scope,
                              plan_list *plans, struct error *error)
{
    const struct manifest *manifest = &scope->suite->manifest;

    for (size_t i = 0; i < manifest->count; i++) {
        const struct benchmark *benchmark = &manifest->benchmarks[i];
        struct plan plan;

        if (!benchmark->command)
            continue;
        TRY(plan_make(benchmark, scope->suite->outputs, runner->launcher,
                      capture_options(runner, scope, benchmark), &plan, error));
        plan.process.time_limit =
            time_limit_of(&benchmark->time_limit, scope->good_seconds ? scope->good_seconds[i] : 0);
        if ((scope->again ? scope->again[i] : !runner->resume) ||
            (runner->resume && is_undone(scope, &plan)))
            *PUSH(*plans) = plan;
    }
    return STATUS_OK;
}

/* If a run never begins, yesterday's record must not vouch for it. */
static enum status mark_pending(const char *outputs, const struct benchmark *benchmark,
                                struct error *error)
{
    return record_save(outputs, benchmark, (struct run_record){.state = RECORD_PENDING}, error);
}

static bool finished_long_ago(const char *outputs, plan_list plans)
{
    EACH (plan, plans) {
        struct run_record record;

        if (record_load(outputs, plan->benchmark, &record, &(struct error){0}) != STATUS_OK ||
            record.state < RECORD_TIMED_OUT ||
            modified_at(record_path(outputs, plan->benchmark, "json")) >
                moment_now() - NIGHTS_APART)
            return false;
    }
    return true;
}

/* The first shard to start does this for all of them, since another may be lost in the queue. */
static enum status mark_all_shards(const struct run_scope *scope, plan_list plans,
                                   struct error *error)
{
    const char *outputs = scope->suite->outputs;
    const char *path =
        path_join(outputs, permanent_printf(RECORD_FOLDER "/%s.night", scope->shared_id));
    enum status status = STATUS_OK;
    int marker;

    TRY(open_stream(path, &marker, error));
    flock(marker, LOCK_EX);
    if (lseek(marker, 0, SEEK_END) == 0 || finished_long_ago(outputs, plans)) {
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
    plan_list plans = {0};

    TRY(check_path_conflicts(suite, scope->whole, scope->against, error));
    TRY(make_plans(runner, scope, &plans, error));
    if (plans.count == 0)
        return STATUS_OK;
    TRY(folder_claim(path_join(suite->outputs, RECORD_FOLDER), error));
    if (scope->shared_id && !runner->resume && !scope->again)
        TRY(mark_all_shards(scope, plans, error));
    EACH (plan, plans)
        TRY(mark_pending(suite->outputs, plan->benchmark, error));

    const struct job_result *results =
        pool_run(&(struct pool){&job_schema, run_job, scope, plans.count, suite->jobs, plans.items,
                                .name = job_name, .goes_on = goes_on});
    for (size_t job = 0; job < plans.count; job++)
        if (results[job].problem)
            return TROUBLE(error, "%s", results[job].problem);
    return STATUS_OK;
}
