#include "driver/suite/suite_command.h"

#include "driver/report/summary.h"
#include "driver/report/table.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/pool.h"
#include "driver/system/text.h"

static enum status open_suite(struct night *night, const char *manifest, struct error *error)
{
    TRY(suite_open(&night->suite, manifest, error));
    if (night->verification.freshness.since && night->verification.freshness.is_off)
        return TROUBLE(error, "give either --since or --no-freshness, not both");
    if (night->shard.count && night->publication.limits_drift)
        return TROUBLE(error, "--max-drift judges a whole night; give it to `simverify merge`");
    night->whole = night->suite.manifest;
    return night->shard.count ? shard_select(&night->shard, &night->suite, error) : STATUS_OK;
}

static enum status run_commands(const struct night *night, struct error *error)
{
    struct run_scope scope = {&night->suite, &night->whole, shard_night(&night->shard),
                              night->verification.against, night->verification.freshness.since};

    if (night->runner->rerun_failed)
        TRY(verification_run(&night->verification, &night->suite, &scope.verdicts, error));

    /* An interrupted check is no reason to run a benchmark again. */
    enum status status = pool_take_interrupt()
                             ? TROUBLE(error, "simverify was interrupted before it ran anything")
                             : runner_run(night->runner, &scope, error);

    json_decref(scope.verdicts);
    if (pool_take_interrupt())
        return BAD_DATA(error, "the run was interrupted; add --resume to complete it");
    return status;
}

/* After an interrupted run, what did finish is still checked. A second interrupt ends that too. */
static enum status run_and_verify(const struct night *night, json_t **results, struct error *error)
{
    enum status status = night->runner ? run_commands(night, error) : STATUS_OK;

    if (status == STATUS_TROUBLE)
        return status;
    TRY(verification_run(&night->verification, &night->suite, results, error));
    return pool_take_interrupt() ? TROUBLE(error, "the check was interrupted") : status;
}

/* For --no-verify: says which runs did not finish. */
static enum verdict only_run(struct night *night, const char *manifest)
{
    const struct suite *suite = &night->suite;
    enum verdict verdict = VERDICT_PASS;
    struct error error;
    size_t commands = 0;

    if (open_suite(night, manifest, &error) != STATUS_OK ||
        run_commands(night, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    for (size_t i = 0; i < suite->manifest.count; i++) {
        const struct benchmark *benchmark = &suite->manifest.benchmarks[i];
        struct run_status run;

        if (!benchmark->command)
            continue;
        commands++;
        run_status_read(benchmark, suite->outputs, &night->verification.freshness, &run);
        if (run.reason) {
            complain("%s: %s", benchmark->name, run.reason);
            put_log_tail(stderr, run.log);
        }
        verdict = run.verdict > verdict ? run.verdict : verdict;
        json_decref(run.log);
    }
    if (commands == 0)
        complain("%s: none of the chosen benchmarks has a \"command\"", manifest);
    return commands ? verdict : VERDICT_ERROR;
}

static void save_shard(const struct night *night, const char *problem, json_t *report)
{
    struct error error;

    shard_describe(&night->shard, &night->suite, problem, report);
    if (json_save(report, shard_path(&night->shard, night->publication.folder), &error) !=
        STATUS_OK)
        set_verdict(report, VERDICT_ERROR, error.message);
}

static enum verdict carry_out(struct night *night, const char *manifest)
{
    json_t *results = NULL;
    struct error error;

    pool_catch_interrupts();
    if (night->shard.count)
        folder_claims_share();
    if (night->runner && night->runner->no_verify)
        return only_run(night, manifest);
    if (publish_prepare(&night->publication, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    if (night->shard.count) {
        /* If this process is killed, its shard must be missing rather than yesterday's. */
        const char *path = shard_path(&night->shard, night->publication.folder);

        rename(path, permanent_printf("%s.old", path));
    }

    enum status status = open_suite(night, manifest, &error);
    if (publish_check_spared(&night->publication, suite_files(&night->suite), &error) !=
        STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    if (status == STATUS_OK)
        status = publish_read_baseline(&night->publication, &error);
    if (status == STATUS_OK)
        status = run_and_verify(night, &results, &error);

    /* Even a bad manifest gets a report, so that an earlier one cannot pass for this run's. */
    const char *problem = status == STATUS_OK ? NULL : error.message;
    json_t *report = summary_report(manifest, results ? results : json_array(), problem);

    if (night->shard.count)
        save_shard(night, problem, report);
    return publish(&night->publication, report);
}

enum verdict night_command(struct night *night, const struct usage *usage, int argc, char **argv)
{
    struct strings operands;
    struct error error;

    if (arguments_parse(usage, argc, argv, &operands, &error) == STATUS_OK)
        return carry_out(night, operands.items[0]);
    complain("%s", error.message);
    return VERDICT_ERROR;
}
