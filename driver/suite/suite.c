#include "driver/suite/suite.h"

#include "driver/run/path_conflicts.h"
#include "driver/system/permanent.h"

enum status suite_prepare(struct suite_job *job, const char *manifest, struct error *error)
{
    struct suite *suite = &job->verification.suite;
    bool names_goldens = suite->golden;

    TRY(suite_open(suite, manifest, error));
    /* A run still keeps its commands' outputs away from the goldens. */
    if (names_goldens && job->verification.against && !job->runner)
        return TROUBLE(error, "--golden has no effect with --against; give one of them");
    TRY(freshness_check(&job->verification.freshness, error));
    job->whole = suite->manifest;
    if (job->whole.count < suite->unselected.count)
        job->shard.selection =
            permanent_printf("%zu of %zu benchmarks, chosen by %s", job->whole.count,
                             suite->unselected.count, suite->only.count ? "--only" : "--tag");
    if (job->shard.count)
        TRY(shard_select(&job->shard, suite, error));

    size_t commands = 0, captures = 0;
    for (size_t i = 0; i < job->whole.count; i++) {
        commands += job->whole.benchmarks[i].command != NULL;
        captures += job->whole.benchmarks[i].command && job->whole.benchmarks[i].is_captured;
    }
    if (job->runner && commands == 0 &&
        (job->runner->no_verify || text_or_null(job->runner->launcher)))
        return TROUBLE(error, "%s: none of the chosen benchmarks has a \"command\"", manifest);
    if (job->runner && job->runner->follow &&
        (captures == 0 || job->runner->resume || job->runner->no_verify))
        return TROUBLE(error, "--follow needs entries with \"capture\", and goes with neither "
                              "--resume nor --no-verify");
    return verification_prepare(&job->verification, error);
}

/* For --fail-fast, each run is judged as it ends. */
struct progress {
    const struct verification *verification;
    const struct runner *runner;
    bool *has_run;
    bool is_stopped;
};

static bool passed_so_far(void *context, size_t position)
{
    struct progress *progress = context;
    struct verification alone = *progress->verification;
    struct suite_report report = {0};

    alone.suite.manifest.benchmarks += position;
    alone.suite.manifest.count = 1;
    alone.skips_outputs = progress->runner->no_verify;
    verification_run(&alone, &report);
    progress->has_run[position] = true;
    progress->is_stopped = report.benchmarks.count && is_unexcused(report.benchmarks.items);
    return !progress->is_stopped;
}

/* The runs that --fail-fast cut short or never began are no failures, and leave the suite. */
static void keep_those_run(struct suite *suite, const bool *has_run)
{
    struct manifest chosen = suite->manifest;

    suite->manifest.count = 0;
    for (size_t i = 0; i < chosen.count; i++)
        if (has_run[i])
            *PERMANENT_PUSH(suite->manifest.benchmarks, suite->manifest.count) =
                chosen.benchmarks[i];
}

/* BAD_DATA if it was interrupted: what did finish can still be judged. */
static enum status run_commands(struct suite_job *job, const bool *again, struct error *error)
{
    struct verification *verification = &job->verification;
    const struct manifest *chosen = &verification->suite.manifest;
    struct progress progress = {verification, job->runner,
                                permanent_array(chosen->count, sizeof(bool))};
    double *good_seconds = permanent_array(chosen->count, sizeof *good_seconds);

    for (size_t i = 0; i < chosen->count; i++)
        good_seconds[i] = history_good_seconds(verification->history, chosen->benchmarks[i].name);
    /* An interrupted check is no reason to run a benchmark again. */
    if (pool_take_interrupt())
        return TROUBLE(error, "simverify was interrupted before it ran anything");

    enum status status =
        runner_run(job->runner,
                   &(struct run_scope){.suite = &verification->suite,
                                       .whole = &job->whole,
                                       .shared_id = shard_shared_id(&job->shard),
                                       .against = verification->against,
                                       .simulator = verification->simulator,
                                       .since = verification->freshness.since,
                                       .again = again,
                                       .good_seconds = good_seconds,
                                       .goes_on = verification->fail_fast ? passed_so_far : NULL,
                                       .context = &progress},
                   error);
    if (progress.is_stopped)
        keep_those_run(&verification->suite, progress.has_run);
    if (pool_take_interrupt())
        return BAD_DATA(error, "the run was interrupted; add --resume to complete it");
    return status;
}

/* A first look, to choose what to run. It has a result for each benchmark. */
static struct suite_report verify_all(const struct suite_job *job)
{
    struct verification verification = job->verification;
    struct suite_report report = {0};

    verification.fail_fast = false;
    verification_run(&verification, &report);
    return report;
}

static const bool *those_not_passed(const struct suite_report *report)
{
    bool *again = permanent_array(report->benchmarks.count, sizeof *again);

    for (size_t i = 0; i < report->benchmarks.count; i++)
        again[i] = report->benchmarks.items[i].judgement.verdict != VERDICT_PASS;
    return again;
}

/* A benchmark's own capture is its last output. */
static const bool *those_to_follow(const struct suite_job *job, const struct suite_report *report)
{
    bool *again = permanent_array(report->benchmarks.count, sizeof *again);

    for (size_t i = 0; i < report->benchmarks.count; i++) {
        const struct benchmark_report *result = &report->benchmarks.items[i];
        const struct check_report *check =
            result->outputs.count ? &result->outputs.items[result->outputs.count - 1] : NULL;

        again[i] = job->verification.suite.manifest.benchmarks[i].is_captured && check &&
                   check->is_capture && check->judgement.verdict == VERDICT_FAIL &&
                   check->can_follow && is_unexcused(result);
    }
    return again;
}

/* The newest log of each simulator shows which build is in use. NULL if all are of such a one. */
static const bool *those_of_other_builds(const struct suite_job *job)
{
    struct verification runs_only = job->verification;
    struct suite_report report = {0};
    struct map *newest = NEW(struct map, 0);
    bool *again = permanent_array(runs_only.suite.manifest.count, sizeof *again), any = false;

    runs_only.fail_fast = false;
    runs_only.skips_outputs = true;
    verification_run(&runs_only, &report);
    for (int pass = 0; pass < 2; pass++) {
        EACH (benchmark, report.benchmarks) {
            const struct log_report *log = benchmark->log;

            if (!log || !log->simulator || !log->build || !benchmark->has_record)
                continue;

            const void **slot = map_named(newest, log->simulator);
            const struct benchmark_report *other = *slot;

            if (pass == 1)
                any |= again[benchmark - report.benchmarks.items] =
                    !same_text(log->build, other->log->build);
            else if (!other || benchmark->started > other->started)
                *slot = benchmark;
        }
    }
    return any ? again : NULL;
}

static void mark_flaky(const struct suite_report *before, struct suite_report *report)
{
    struct map *earlier = benchmarks_by_name(before);

    EACH (benchmark, report->benchmarks) {
        const struct benchmark_report *first = *map_named(earlier, benchmark->name);

        if (first && first->judgement.verdict == VERDICT_FAIL && !first->not_run &&
            benchmark->judgement.verdict == VERDICT_PASS &&
            same_text(first->simulator, benchmark->simulator))
            benchmark->flaky = permanent_printf("it passed only on a rerun, after a failure (%s)",
                                                cause_names[first->judgement.cause]);
    }
}

static enum status run_suite(struct suite_job *job, struct suite_report *before,
                             struct error *error)
{
    size_t count = job->verification.suite.manifest.count;

    if (job->runner->rerun_failed || job->runner->follow)
        *before = verify_all(job);
    if (job->runner->follow)
        return run_commands(job, those_to_follow(job, before), error);
    TRY(run_commands(job, job->runner->rerun_failed ? those_not_passed(before) : NULL, error));
    if (!job->runner->resume || job->verification.simulator ||
        job->verification.suite.manifest.count < count)
        return STATUS_OK;

    const bool *again = those_of_other_builds(job);
    return again ? run_commands(job, again, error) : STATUS_OK;
}

/* Only whether each command finished matters, and a known failure excuses nothing. */
static void judge_only_runs(struct verification *verification)
{
    struct manifest chosen = verification->suite.manifest, *kept = &verification->suite.manifest;

    verification->skips_outputs = true;
    kept->count = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        chosen.benchmarks[i].known_failure = NULL;
        if (chosen.benchmarks[i].command)
            *PERMANENT_PUSH(kept->benchmarks, kept->count) = chosen.benchmarks[i];
    }
}

static const char *why_partial(const struct suite_job *job, size_t chosen, size_t judged)
{
    struct strings reasons = {0};

    if (job->shard.selection)
        strings_add(&reasons, job->shard.selection);
    if (job->shard.count)
        strings_add(&reasons,
                    permanent_printf("shard %d of %d only", job->shard.index, job->shard.count));
    if (judged < chosen)
        strings_add(&reasons, permanent_printf("--fail-fast left %zu unjudged", chosen - judged));
    return text_or_null(strings_joined(reasons, "; "));
}

enum status suite_judge(struct suite_job *job, struct suite_report *report, struct error *error)
{
    size_t chosen = job->verification.suite.manifest.count;
    struct suite_report before = {0};
    enum status status = job->runner ? run_suite(job, &before, error) : STATUS_OK;

    if (status == STATUS_TROUBLE)
        return status;

    if (job->runner && job->runner->no_verify)
        judge_only_runs(&job->verification);
    /* After a run, --fail-fast has done its part. */
    job->verification.fail_fast &= !job->runner;
    job->verification.shared_files = find_shared_files(&job->verification.suite);
    verification_run(&job->verification, report);
    mark_flaky(&before, report);
    report->run.against = job->verification.against;
    report->run.partial = why_partial(job, chosen, report->benchmarks.count);
    if (pool_take_interrupt())
        return TROUBLE(error, "the check was interrupted");
    if (status != STATUS_OK)
        return TROUBLE(error, "%s", error->message);
    status = check_all_listed(&job->verification.suite, error);
    /* Whoever chose a part of the suite has asked for no verdict on the rest. */
    if (status == STATUS_OK || !job->shard.selection)
        return status;
    strings_add(&report->notes, permanent_text(error->message));
    return STATUS_OK;
}
