#include "driver/suite/verification.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "driver/check/check.h"
#include "driver/run/hardware.h"
#include "driver/run/outputs.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

const struct setting verification_settings[] = {
    {"against", "DIR", "compare with another run's outputs instead of the goldens", to_text,
     offsetof(struct verification, against)},
    {"simulator", "TEXT", "the simulator's build, such as its commit (default: as its logs say)",
     to_text, offsetof(struct verification, simulator)},
    {"fail_fast", NULL, "stop at the first benchmark that does not pass", to_switch,
     offsetof(struct verification, fail_fast)},
    {0},
};

/* What the check of one benchmark works with. */
struct work {
    const struct verification *verification;
    struct run_status run, other;
    struct benchmark_report *report;
    int64_t since; /* With this start, `verify` would judge it in the same way. */
};

/* For a verdict that `simverify diff` would not repeat. It leaves tonight's reports alone. */
static const char *verify_command(const struct verification *verification,
                                  const struct benchmark *benchmark, int64_t since)
{
    const struct suite *suite = &verification->suite;
    const char *words[] = {
        "verify",
        path_in_full(suite->manifest.path),
        permanent_printf("--only=%s", wildcards_escaped(benchmark->name)),
        permanent_printf("--outputs=%s", path_in_full(suite->outputs)),
        verification->against
            ? permanent_printf("--against=%s", path_in_full(verification->against))
            : permanent_printf("--golden=%s", path_in_full(suite->golden)),
        since ? permanent_printf("--since=@%" PRId64 ".%06" PRId64, since / NANOSECONDS,
                                 since % NANOSECONDS / 1000)
              : NULL,
        verification->freshness.is_off ? "--no-freshness" : NULL,
        verification->simulator ? permanent_printf("--simulator=%s", verification->simulator)
                                : NULL,
    };

    return permanent_printf("%s --results=\"$(mktemp -d)\"",
                            simverify_line(words, COUNT_OF(words)));
}

static void stamp(struct work *work, const char *path, enum file_role role)
{
    int64_t modified = modified_at(path);

    if (role == FILE_OUTPUT && run_left_unwritten(&work->run, path)) {
        role = FILE_STALE_OUTPUT;
        if (!work->run.start)
            work->since = modified + 2000; /* Past the rounding of the command's microseconds. */
    }
    *PUSH(work->report->files) = (struct file_stamp){path_absolute(path), role, modified};
}

static const char *first_stale(const struct run_status *run, struct strings files)
{
    const char *stale = NULL;

    EACH (file, files)
        stale = stale ? stale : run_staleness(run, *file);
    return stale;
}

/* Puts a fault that `diff` cannot see in place of what the values said. */
static void overrule(struct work *work, struct check_report *check, const struct judgement *fault)
{
    *check = (struct check_report){
        *fault, check->golden, check->output,
        .command = verify_command(work->verification, work->run.benchmark, work->since),
        .provenance = check->provenance};
}

/* `files` are those behind the golden, or only the named one. */
static struct check_report check_golden(const struct work *work, struct strings files)
{
    struct check_report found = {0};
    const char *stale = first_stale(&work->other, files);

    if (!work->verification->against)
        EACH (file, files)
            lock_check(&work->verification->lock, *file, &found);
    else if (work->other.judgement.reason || stale)
        judge(&found.judgement, CAUSE_BAD_GOLDEN, "bad golden run: %s",
              work->other.judgement.reason ? work->other.judgement.reason : stale);
    return found;
}

/* A folder that was blessed is locked as a whole, so no file may join it. */
static void check_none_added(const struct lock *lock, const char *folder, struct strings files,
                             struct judgement *judgement)
{
    if (!is_folder(folder) || lock_files_within(lock, folder).count == 0)
        return;
    EACH (file, files)
        if (path_within(folder, *file) && lock_find(lock, *file).count == 0)
            judge(judgement, CAUSE_BAD_GOLDEN,
                  "bad golden: %s is not in %s, as the rest of its folder is; remove it, or bless "
                  "the folder again",
                  *file, lock->path);
}

/* The files behind a folder are in it, and the lock has checked those with the folder. */
static struct strings linked_to(const char *named, struct strings files, bool is_locked)
{
    struct strings linked = {0};

    EACH (file, files)
        if (!same_text(*file, named) && !(is_locked && path_within(named, *file)))
            strings_add(&linked, *file);
    return linked;
}

static void compare_output(struct work *work, struct request *request, struct check_report *check,
                           struct check_files *files)
{
    const struct verification *verification = work->verification;
    struct check_report golden = check_golden(work, (struct strings){&request->golden, 1});

    *check = check_describe(request);
    if (golden.judgement.verdict == VERDICT_PASS) {
        check_run(request, &verification->engine, check, files);
        golden.judgement =
            check_golden(work, linked_to(request->golden, files->golden, !verification->against))
                .judgement;
        if (!verification->against)
            check_none_added(&verification->lock, request->golden, files->golden,
                             &golden.judgement);
    }
    check->provenance = golden.provenance;
    EACH (note, golden.notes)
        strings_add(&check->notes, *note);
    if (golden.judgement.verdict != VERDICT_PASS)
        overrule(work, check, &golden.judgement);
}

static void stamp_side(struct work *work, const char *named, struct strings files,
                       enum file_role role)
{
    if (files.count == 0)
        stamp(work, named, role);
    EACH (file, files)
        stamp(work, *file, role);
}

/* The values count only if they come from a run that finished. A bad golden still shows. */
static void check_output(struct work *work, struct request *request, struct check_report *check)
{
    const struct run_status *run = &work->run;
    const char *stale = run_staleness(run, request->output);
    bool is_earlier = run->record.state == RECORD_PENDING || run->judgement.cause == CAUSE_STALE;
    bool differs_from_diff = work->verification->against && request_has_two_formats(request);
    struct check_files files = {0};

    if (work->verification->against) {
        request->golden_only = request->output_only;
        request->policy.renaming_count = 0;
    }
    request->directory = run->record.directory;
    request->program = run->record.program;
    if (run->log)
        request->logged = run->log->launch;
    request->no_diagnosis |= stale || is_earlier;
    compare_output(work, request, check, &files);
    stamp_side(work, request->output, files.output, FILE_OUTPUT);
    stamp_side(work, request->golden, files.golden, FILE_GOLDEN);
    if (is_folder(request->output) && files.output.count)
        stamp(work, request->output, FILE_OTHER); /* Its time shows a file that is added. */
    if (differs_from_diff)
        check->command = verify_command(work->verification, run->benchmark, work->since);
    if (check->judgement.verdict == VERDICT_ERROR)
        return;

    if (stale || (stale = first_stale(run, files.output)))
        overrule(work, check, &(struct judgement){VERDICT_FAIL, CAUSE_STALE, stale});
    else if (run->judgement.verdict != VERDICT_PASS &&
             (is_earlier || check->judgement.verdict == VERDICT_PASS ||
              check->judgement.cause == CAUSE_MISSING))
        overrule(work, check,
                 &(struct judgement){VERDICT_FAIL,
                                     run->judgement.verdict == VERDICT_FAIL ? run->judgement.cause
                                                                            : CAUSE_MISSING,
                                     run->judgement.reason});
}

static void stamp_patterns(struct work *work, struct requests requests)
{
    const struct benchmark *benchmark = work->run.benchmark;
    const char *folder = wildcards_escaped(path_absolute(work->run.folder));

    for (size_t i = 0; i < benchmark->request_count; i++) {
        const char *pattern = benchmark->paths[i].output.pattern;

        if (!pattern)
            continue;

        struct strings folders = folders_matching(work->run.folder, pattern);
        bool has_folder = false;

        EACH (request, requests)
            has_folder |= strings_have(folders, request->output);
        *PUSH(work->report->patterns) = (struct pattern_stamp){
            path_join(folder, pattern), files_matching(work->run.folder, pattern).count,
            has_folder ? folders.count : 0};
    }
}

static void check_outputs(struct work *work)
{
    const struct verification *verification = work->verification;
    struct benchmark_report *report = work->report;
    struct requests requests;

    if (verification->against) {
        struct hardware_view view;
        struct error error;
        enum status status =
            hardware_view(work->run.benchmark, verification->against, &view, &error);

        if (status != STATUS_OK) {
            judge_status(&report->judgement, status, &error);
            return;
        }
        if (view.left_out)
            strings_add(&report->notes, view.left_out);
        work->run.benchmark = view.simulated;
        work->other = (struct run_status){
            view.on_card, verification->against, {.is_off = verification->freshness.is_off}};
        run_status_read(&work->other);
        requests = outputs_with_run(&work->run, &work->other);
    } else {
        requests = outputs_with_goldens(&work->run, verification->suite.golden,
                                        verification->lock.blessed, false);
    }
    EACH (request, requests) {
        run_read_printed_output(&work->run, request->output);
        if (verification->against)
            run_read_printed_output(&work->other, request->golden);
    }
    report->judgement = work->run.judgement;
    report->has_outputs = true;
    stamp_patterns(work, requests);
    EACH (request, requests) {
        struct check_report *check = PUSH(report->outputs);

        check_output(work, request, check);
        report->compared += check->compared;
        report->mismatches += check->mismatches;
        report->tolerance_used = fmax(report->tolerance_used, check->tolerance_used);
        if (check->judgement.verdict > report->judgement.verdict)
            report->command = check->command;
        judge_like(&report->judgement, &check->judgement);
    }
    report->has_values = report->compared > 0;
}

/* The loader's "undefined symbol" has the same exit code, but is a fault of the simulator. */
static bool never_started(const struct run_status *run)
{
    const char *tail = run->log ? run->log->tail : NULL;

    return (run->record.exit_code == 126 || run->record.exit_code == 127) && tail &&
           !run->log->simulator && !strstr(tail, "undefined symbol");
}

static void describe_run(struct work *work)
{
    const struct run_status *run = &work->run;
    const struct run_record *record = &run->record;
    struct benchmark_report *report = work->report;
    enum cause cause = report->judgement.cause;

    if (run->start)
        report->fresh_since = moment_text(run->start);
    else if (record->state == RECORD_ABSENT || record->started)
        strings_add(&report->notes, "freshness not checked");
    EACH (note, run->notes)
        strings_add(&report->notes, *note);
    if (run->judgement.verdict == VERDICT_FAIL && report->judgement.verdict == VERDICT_ERROR)
        strings_add(&report->notes, run->judgement.reason);
    report->has_record = record->started != 0;
    report->started = record->started;
    report->exit_code = record->exit_code;
    report->run_seconds = record->seconds;
    report->timed_out = record->state == RECORD_TIMED_OUT;
    report->not_run = record->state == RECORD_INTERRUPTED || never_started(run) ||
                      ((cause == CAUSE_MISSING || cause == CAUSE_STALE) &&
                       (run->judgement.verdict != VERDICT_PASS || !(run->log || record->started)));
    report->log = run->log;
    if (run->log && report->judgement.verdict == VERDICT_PASS)
        run->log->tail = NULL;
    report->simulator = record->simulator               ? record->simulator
                        : work->verification->simulator ? work->verification->simulator
                        : run->log                      ? run->log->build
                                                        : NULL;
    if (run->log_path)
        stamp(work, run->log_path, FILE_LOG);
    EACH (file, run->evidence)
        stamp(work, *file, FILE_OTHER);

    const struct file_stamp *gone = run_awaited_log(run);
    if (gone)
        *PUSH(report->files) = (struct file_stamp){gone->path, FILE_EARLIER_LOG, gone->modified};
}

static void judge_benchmark(const struct pool *pool, size_t job, void *result)
{
    const struct verification *verification = pool->context;
    const struct benchmark *benchmark = &verification->suite.manifest.benchmarks[job];
    struct work work = {verification,
                        {benchmark, verification->suite.outputs, verification->freshness,
                         history_last_files(verification->history, benchmark->name)},
                        .report = result,
                        .since = verification->freshness.since};
    struct benchmark_report *report = result;
    const char *shared =
        verification->shared_files ? *map_named(verification->shared_files, benchmark->name) : NULL;
    double began = seconds_now();

    report->name = benchmark->name;
    if (shared) {
        judge(&report->judgement, CAUSE_SETUP, "%s", shared);
        return;
    }
    run_status_read(&work.run);
    /* `verify` may name the build afterwards, but what `run` names is the one that it runs. */
    if (verification->follows_run && verification->simulator && benchmark->command &&
        work.run.record.started && !work.run.record.simulator)
        work.run.record.simulator = "unnamed";
    run_check_command(&work.run, verification->simulator);
    report->judgement = work.run.judgement;
    if (benchmark->request_count && !verification->skips_outputs)
        check_outputs(&work);
    describe_run(&work);
    report->seconds = seconds_now() - began;
}

/* Adds what the manifest says, which a check that crashed must show too. */
static void describe_entry(const struct verification *verification,
                           const struct benchmark *benchmark, struct benchmark_report *report)
{
    struct strings judged = report->notes, *notes = &report->notes;

    report->name = benchmark->name;
    report->row = benchmark->config ? benchmark->row : NULL;
    report->config = benchmark->config;
    report->tags = benchmark->tags;
    report->check = benchmark->check;
    report->values_checked = benchmark->check == CHECK_VALUES;
    report->known_failure = benchmark->known_failure;
    if (report->judgement.verdict != VERDICT_PASS && !report->command)
        report->command = verify_command(verification, benchmark, verification->freshness.since);

    *notes = (struct strings){0};
    if (benchmark->known_failure)
        strings_add(notes, permanent_printf(report->judgement.verdict == VERDICT_PASS
                                                ? "now passes, but is marked as a known failure: %s"
                                            : report->not_run
                                                ? "not run, so not excused as a known failure: %s"
                                                : "known failure: %s",
                                            benchmark->known_failure));
    if (benchmark->check != CHECK_VALUES)
        strings_add(notes, benchmark->check == CHECK_LOG ? "log-only: values not checked"
                                                         : "completion only: values not checked");
    if (verification->follows_run && !benchmark->command)
        strings_add(notes, "not run: it has no command");
    EACH (note, judged)
        strings_add(notes, *note);
}

enum status verification_prepare(struct verification *verification, struct error *error)
{
    TRY(engine_choose(verification->suite.jobs, &verification->engine, error));
    if (verification->against)
        return STATUS_OK;
    return lock_open(&verification->lock, verification->suite.golden, error);
}

struct judging {
    struct verification verification; /* First, for the jobs take it as their context. */
    bool *is_judged;
};

static bool goes_on(const struct pool *pool, size_t job, const void *result)
{
    const struct judging *judging = pool->context;
    struct benchmark_report report = *(const struct benchmark_report *)result;

    judging->is_judged[job] = true;
    report.known_failure = judging->verification.suite.manifest.benchmarks[job].known_failure;
    return !judging->verification.fail_fast || !is_unexcused(&report);
}

void verification_run(const struct verification *verification, struct suite_report *report)
{
    const struct manifest *manifest = &verification->suite.manifest;
    struct judging judging = {*verification, permanent_array(manifest->count, sizeof(bool))};
    struct benchmark_report *results =
        suite_check_each(&verification->suite, (struct pool){&benchmark_schema, judge_benchmark,
                                                             &judging, .goes_on = goes_on});

    report->benchmarks.items = results;
    report->benchmarks.count = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        if (verification->fail_fast && !judging.is_judged[i])
            continue;
        describe_entry(verification, &manifest->benchmarks[i], &results[i]);
        results[report->benchmarks.count++] = results[i];
    }
}
