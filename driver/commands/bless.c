#include "driver/golden/bless.h"
#include "driver/commands/command.h"
#include "driver/system/text.h"

struct bless_task {
    struct task task;
    struct bless_options options;
    struct bless_report report;
};

static enum status work(struct task *task, struct error *error)
{
    struct bless_task *own = (struct bless_task *)task;

    return bless(&own->options, task->operands.items[0], &own->report, error);
}

static void print(const struct task *task)
{
    const struct bless_task *own = (const struct bless_task *)task;
    const struct bless_report *report = &own->report;

    put_table(stdout, 0, "llll", report->changes);
    printf("\n%zu golden%s %s, %zu unchanged, %zu benchmark%s refused\n", report->blessed,
           PLURAL(report->blessed), own->options.dry_run ? "would be blessed" : "blessed",
           report->unchanged, report->refused, PLURAL(report->refused));
}

static int run(int argc, char **argv)
{
    struct bless_task own = {{&own.report.judgement, .work = work, .print = print},
                             {.command_line = simverify_line((const char **)argv, (size_t)argc)}};
    const struct usage usage = {
        "bless MANIFEST [OPTIONS]",
        "Takes the outputs as the goldens, keeps the previous ones, and locks their hashes.\n"
        "Refuses a benchmark whose run did not finish, or whose output is missing, stale,\n"
        "malformed or holds NaN, and blesses the rest. Exits 0 only if it refused none.",
        "  simverify bless suite.yaml --outputs run --golden golden --dry-run\n"
        "  simverify bless suite.yaml --outputs run --golden golden --note 'CUDA 12.4 inputs'",
        1,
        1,
        {{"Blessing", bless_settings, &own.options},
         {"Suite", suite_settings, &own.options.suite},
         {NULL, freshness_settings, &own.options.freshness}},
    };

    TABLE_ROW(&own.report.changes, "benchmark", "golden", "change");
    return task_run(&own.task, &usage, argc, argv);
}

const struct command bless_command = {"bless", "take a run's outputs as the goldens", run};
