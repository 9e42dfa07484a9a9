#include "compare/tuning/calibration.h"
#include "driver/commands/command.h"
#include "driver/commands/tuning/calibrating.h"
#include "driver/jobs/pool.h"
#include "driver/system/files.h"
#include "driver/system/text.h"

enum {
    DEFAULT_MARGIN = 3,
    MAX_MARGIN = 1000
};

struct calibrate_task {
    struct task task;
    struct calibrating calibrating;
    struct calibration_report report;
};

static const struct setting settings[] = {
    {"margin", "X", "allow X times the errors seen (default: 3)", to_amount,
     offsetof(struct calibrate_task, calibrating.margin)},
    {0},
};

static enum status check_distinct(struct strings runs, struct error *error)
{
    for (size_t i = 0; i < runs.count; i++)
        for (size_t other = 0; other < min_u64(i, MAX_RUNS); other++)
            if (same_file(runs.items[other], runs.items[i]))
                return TROUBLE(error, "%s and %s are the same file, not two runs",
                               runs.items[other], runs.items[i]);
    return STATUS_OK;
}

static void calibrate(const struct pool *pool, size_t job, void *report)
{
    (void)job;
    calibrating_run(pool->context, report);
}

static enum status work(struct task *task, struct error *error)
{
    struct calibrate_task *own = (struct calibrate_task *)task;
    struct calibrating *calibrating = &own->calibrating;

    calibrating->runs = task->operands;
    if (calibrating->margin < 1 || calibrating->margin > MAX_MARGIN)
        return TROUBLE(error, "--margin: expected 1 to %d, found %g", MAX_MARGIN,
                       calibrating->margin);
    TRY(check_distinct(calibrating->runs, error));
    TRY(request_check(&calibrating->request, error));
    TRY(engine_choose(1, &calibrating->engine, error));
    pool_run_one(&calibration_schema, calibrate, calibrating, &own->report);
    return STATUS_OK;
}

static void print(const struct task *task)
{
    if (task->result->verdict == VERDICT_PASS)
        proposal_print(stdout, &((const struct calibrate_task *)task)->report);
    else
        complain("%s", task->result->reason);
}

static int run(int argc, char **argv)
{
    struct calibrate_task own = {
        {&own.report.judgement, &calibration_schema, .work = work, .print = print},
        {.margin = DEFAULT_MARGIN}};
    struct request *request = &own.calibrating.request;
    const struct usage usage = {
        "calibrate [OPTIONS] RUN RUN...",
        "Proposes a tolerance from outputs that are all trusted, as lines for a manifest.\n"
        "Exits 0 with a proposal, 1 if the runs differ too much for any golden, 2 on error.",
        "  simverify calibrate --type f32 gpu-1.bin gpu-2.bin cpu.bin\n"
        "  simverify calibrate --margin 5 --exclude 'timing*' a100.h5 h100.h5 cpu.h5",
        2,
        SIZE_MAX,
        {{"Calibration", settings, &own},
         {NULL, json_settings, &own.task},
         {"Formats", format_settings, request},
         {"Fields", field_settings, request},
         {"Text", text_settings, request},
         {"Captures", capture_settings, request}},
        .reads_folders = true,
    };

    return task_run(&own.task, &usage, argc, argv);
}

const struct command calibrate_command = {"calibrate", "propose a tolerance from trusted runs",
                                          run};
