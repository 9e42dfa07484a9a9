/* `verify`, `run` and `merge`: the commands that end in a suite's reports. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "driver/commands/command.h"
#include "driver/report/report.h"
#include "driver/suite/suite.h"
#include "driver/suite/summary.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* From this code on, `git bisect run` stops instead of calling the commit bad. */
enum {
    EXIT_STOPS_BISECT = 128
};

struct suite_task {
    struct task task;
    struct suite_job job;
    struct runner runner;
    struct history history;
    struct suite_report report;
    const char *results;
    const char *last_report; /* Where the one that this replaces has gone; NULL if none is to be. */
    bool bisect, has_history, is_compared;
};

static const struct setting report_settings[] = {
    {"results", "DIR", "where the reports go (default: results)", to_text,
     offsetof(struct suite_task, results), LIST_LAST_WINS},
    {"bisect", NULL, "exit 128 on an error, so that `git bisect run` blames no commit", to_switch,
     offsetof(struct suite_task, bisect)},
    {0},
};

static enum status plan_reports(struct task *task, struct error *error)
{
    struct suite_task *own = (struct suite_task *)task;
    const struct shard *shard = &own->job.shard;
    const struct report_file files[] = {{"junit.xml", junit_write},
                                        {"report.html", html_write},
                                        {"summary.md", markdown_write},
                                        {"report.json"}};

    own->results = text_or_null(own->results) ? own->results : "results";
    if (shard->count)
        folder_claims_share();
    /* Asking only for the usage should not leave a folder behind. */
    if (own->runner.no_verify || (task->operands.count == 0 && !is_folder(own->results)))
        return STATUS_OK;
    TRY(folder_claim(own->results, error));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        *PUSH(task->reports) =
            (struct report_file){path_join(own->results, files[i].path), files[i].write, true};
    if (shard->count && shard->index <= shard->count)
        *PUSH(task->reports) = (struct report_file){shard_path(shard, own->results), NULL, true};
    own->last_report = earlier_report(task->reports.items[task->reports.count - 1].path);
    return STATUS_OK;
}

/* A baseline may be one of the reports that are being replaced. */
static enum status open_history(struct suite_task *own, struct error *error)
{
    const char *baseline = own->history.baseline_path;

    own->has_history = true;
    history_open(&own->history, own->results,
                 own->last_report ? own->last_report : path_join(own->results, "report.json"),
                 own->report.manifest);
    EACH (report, own->task.reports)
        if (baseline && !report->is_refused &&
            strcmp(path_absolute(report->path), path_absolute(baseline)) == 0 &&
            !is_absent(earlier_report(report->path)))
            baseline = earlier_report(report->path);
    return baseline ? history_read_named(&own->history, baseline, error) : STATUS_OK;
}

static enum status check_options(const struct suite_task *own, struct error *error)
{
    const char *unused = own->task.json               ? "--json"
                         : own->history.baseline_path ? "--baseline"
                         : own->history.limits_drift  ? "--max-drift"
                                                      : NULL;

    if (own->runner.no_verify && unused)
        return TROUBLE(error, "%s has no effect with --no-verify, which makes no report", unused);
    if (own->job.shard.count && own->history.limits_drift)
        return TROUBLE(error, "--max-drift judges a whole night; give it to `simverify merge`");
    return STATUS_OK;
}

static enum status verify(struct task *task, struct error *error)
{
    struct suite_task *own = (struct suite_task *)task;
    struct verification *verification = &own->job.verification;
    struct error problem;

    pool_catch_interrupts();
    own->report.manifest = task->operands.items[0];
    verification->history = &own->history;

    enum status status = suite_prepare(&own->job, own->report.manifest, &problem);
    struct strings inputs = suite_files(&verification->suite);

    if (verification->suite.golden)
        strings_add(&inputs, path_join(verification->suite.golden, LOCK_NAME));
    TRY(task_spare(task, inputs, error));
    TRY(check_options(own, error));
    if (status != STATUS_OK)
        return TROUBLE(error, "%s", problem.message);
    TRY(open_history(own, error));
    status = suite_judge(&own->job, &own->report, error);
    if (own->report.benchmarks.count == 0)
        return status;
    judge_status(task->result, status, error);
    return STATUS_OK;
}

/* A shard's result looks like any report, so it must be spared before reports are moved aside. */
static enum status plan_merge(struct task *task, struct error *error)
{
    enum status status = plan_reports(task, error);

    EACH (place, task->operands)
        TRY(task_spare(task, shard_files_at(*place), error));
    return status;
}

static enum status merge(struct task *task, struct error *error)
{
    struct suite_task *own = (struct suite_task *)task;

    merge_shards(task->operands, own->job.shard.run_id, &own->report);
    judge_status(task->result, open_history(own, error), error);
    return STATUS_OK;
}

static void conclude(struct task *task)
{
    struct suite_task *own = (struct suite_task *)task;
    struct suite_report *report = &own->report;
    const struct shard *shard = &own->job.shard;

    /* Even after a bad option, the report that was moved aside must stay as the next baseline. */
    if (!own->has_history && own->last_report)
        history_open(&own->history, own->results, own->last_report, report->manifest);
    own->has_history = true;
    if (shard_run_id(shard) && (shard->count || shard->run_id))
        report->run.id = shard_run_id(shard);
    if (shard->count && !report->shard)
        shard_describe(shard, &own->job.verification.suite, report->judgement.reason, report);
    if (!own->is_compared && report->benchmarks.count)
        history_compare(&own->history, report);
    own->is_compared = true;
    history_remember(&own->history, report);
    summarise(report);
}

static void print(const struct task *task)
{
    const struct suite_task *own = (const struct suite_task *)task;

    if (!own->runner.no_verify)
        suite_print(stdout, &own->report);
    EACH (benchmark, own->report.benchmarks) {
        if (own->runner.no_verify && benchmark->judgement.verdict != VERDICT_PASS) {
            complain("%s: %s", benchmark->name, benchmark->judgement.reason);
            put_log_tail(stderr, benchmark->log, 5);
        }
    }
    if (task->result->reason)
        complain("%s", task->result->reason);
}

static int carry_out(struct suite_task *own, const struct usage *usage, int argc, char **argv)
{
    time_t now = time(NULL);
    char date[32];

    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&now, &(struct tm){0}));
    own->report.run =
        (struct run_report){.id = permanent_printf("%s-%d", date, (int)getpid()),
                            .started = moment_text(now * NANOSECONDS),
                            .host = host_name(),
                            .command = simverify_line((const char **)argv, (size_t)argc),
                            .directory = path_absolute(".")};
    own->task = (struct task){&own->report.judgement, &suite_schema, own->task.plan,
                              own->task.work,         conclude,      print};

    int code = task_run(&own->task, usage, argc, argv);
    return own->bisect && code == VERDICT_ERROR ? EXIT_STOPS_BISECT : code;
}

/* clang-format off */
#define REPORT_OPTIONS(own) \
    {"Reports", report_settings, (own)}, \
    {NULL, json_settings, &(own)->task}, \
    {NULL, history_settings, &(own)->history}
#define SUITE_OPTIONS(own) \
    {"Suite", suite_settings, &(own)->job.verification.suite}, \
    {NULL, verification_settings, &(own)->job.verification}, \
    {NULL, freshness_settings, &(own)->job.verification.freshness}, \
    {NULL, shard_settings, &(own)->job.shard}, \
    REPORT_OPTIONS(own)
/* clang-format on */

static int run_verify(int argc, char **argv)
{
    struct suite_task *own = NEW(struct suite_task, .task = {.plan = plan_reports, .work = verify});
    const struct usage usage = {
        "verify MANIFEST [OPTIONS]",
        "Checks every benchmark in a manifest, prints a table, and writes the reports.\n"
        "Exits with the highest of the benchmarks' codes: 0 pass, 1 fail, 2 error.",
        "  simverify verify suite.yaml --outputs run --golden golden\n"
        "  simverify verify suite.yaml --outputs run --golden golden --only 'mri-*' --since 12h\n"
        "  simverify verify suite.yaml --outputs simulator-run --against gpu-run",
        1,
        1,
        {SUITE_OPTIONS(own)},
    };

    return carry_out(own, &usage, argc, argv);
}

static int run_run(int argc, char **argv)
{
    struct suite_task *own = NEW(struct suite_task, .task = {.plan = plan_reports, .work = verify});
    const struct usage usage = {
        "run MANIFEST [OPTIONS]",
        "Runs each benchmark's \"command\" in its \"directory\" (default: its output's folder),\n"
        "keeps its logs and exit code, then verifies the suite and exits as `verify` does.\n"
        "Earlier outputs and logs move to a simverify-earlier/ folder beside them.",
        "  simverify run suite.yaml --outputs run --golden golden -j 8 --time-limit 6h\n"
        "  simverify run suite.yaml --outputs run --golden golden --resume\n"
        "  simverify run suite.yaml --outputs run --golden golden --launcher oclgrind\n"
        "with a suite.yaml such as\n"
        "  version: 1\n"
        "  benchmarks:\n"
        "    - name: bfs\n"
        "      command: \"{manifest}/bin/bfs {manifest}/data/graph.txt\"\n"
        "      env: {CUDA_LAUNCH_BLOCKING: 1}\n"
        "      reader: rodinia/bfs\n"
        "      output: bfs/result.txt",
        1,
        1,
        {{"Running", runner_settings, &own->runner}, SUITE_OPTIONS(own)},
    };

    own->job.runner = &own->runner;
    own->job.verification.follows_run = true;
    own->job.verification.suite.is_to_run = true;
    return carry_out(own, &usage, argc, argv);
}

static int run_merge(int argc, char **argv)
{
    static const struct setting settings[] = {
        {"run_id", "TEXT", "the id that every shard must have", to_text,
         offsetof(struct shard, run_id), LIST_LAST_WINS},
        {0},
    };
    struct suite_task *own = NEW(struct suite_task, .task = {.plan = plan_merge, .work = merge});
    const struct usage usage = {
        "merge FILE_OR_FOLDER... [OPTIONS]",
        "Joins the results of `verify --shard` or `run --shard` into one report and verdict.\n"
        "It is an error if a shard is missing, repeated, from another run or without a run id.",
        "  id=$(date +%F-%T)\n"
        "  simverify verify suite.yaml --shard 1/2 --run-id \"$id\" --results shards\n"
        "  simverify verify suite.yaml --shard 2/2 --run-id \"$id\" --results shards\n"
        "  simverify merge shards --run-id \"$id\" --results results",
        1,
        SIZE_MAX,
        {{"Shards", settings, &own->job.shard}, REPORT_OPTIONS(own)},
    };

    return carry_out(own, &usage, argc, argv);
}

const struct command verify_command = {"verify", "check every benchmark in a manifest", run_verify};
const struct command run_command = {"run", "run a manifest's commands, then verify them", run_run};
const struct command merge_command = {"merge", "join the results of a suite's shards", run_merge};
