#include <string.h>

#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/jobs/pool.h"
#include "driver/options/request.h"
#include "driver/report/report.h"
#include "driver/suite/summary.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

struct diff {
    struct task task;
    struct request request;
    const char *html;
    struct engine engine;
    struct check_report report;
    struct strings arguments;
};

static const struct setting html_settings[] = {
    {"html", "FILE", "write the result as a page, with pictures of the errors", to_text,
     offsetof(struct diff, html)},
    {0},
};

/* The page of a suite that holds only this check. */
static void write_page(FILE *out, const void *result)
{
    struct check_report check = *(const struct check_report *)result;
    struct benchmark_report benchmark = {
        check.judgement,
        check.output ? check.output : "diff",
        .values_checked = true,
        .has_outputs = true,
        .outputs = {&check, 1},
        .compared = check.compared,
        .mismatches = check.mismatches,
        .has_values = check.compared > 0,
        .tolerance_used = check.tolerance_used,
        .command = check.command ? permanent_printf("(cd %s && %s)", shell_word(path_absolute(".")),
                                                    check.command)
                                 : NULL};
    struct suite_report suite = {.benchmarks = {&benchmark, 1}};

    summarise(&suite);
    html_write(out, &suite);
}

static enum status plan_page(struct task *task, struct error *error)
{
    const struct diff *diff = (struct diff *)task;

    (void)error;
    if (diff->html)
        *PUSH(task->reports) = (struct report_file){diff->html, write_page};
    return STATUS_OK;
}

static void check(const struct pool *pool, size_t job, void *report)
{
    const struct diff *diff = pool->context;
    struct engine engine = diff->engine;

    (void)job;
    engine.progress = progress_show;
    check_run(&diff->request, &engine, report, NULL);
    progress_clear();
}

/* What repeats the check: all but the operands, and where the reports go. */
static void keep_arguments(struct request *request, struct strings all)
{
    for (size_t i = 1; i < all.count; i++) {
        const char *argument = all.items[i],
                   *flag = permanent_copy(argument, strcspn(argument, "="));

        if (argument == request->golden || argument == request->output)
            continue;
        if (strcmp(flag, "--json") == 0 || strcmp(flag, "--html") == 0)
            i += strcmp(flag, argument) == 0;
        else
            strings_add(&request->arguments, argument);
    }
}

static enum status work(struct task *task, struct error *error)
{
    struct diff *diff = (struct diff *)task;
    struct request *request = &diff->request;

    request->golden = task->operands.items[0];
    request->output = task->operands.items[1];
    request->capture.accepts_followed = true;
    keep_arguments(request, diff->arguments);
    diff->report = check_describe(request);
    TRY(request_check(request, error));
    TRY(engine_choose(1, &diff->engine, error));

    /* In a process of its own, so that even a crash in a library ends as a verdict. */
    struct check_report found;
    pool_run_one(&check_schema, check, diff, &found);
    if (found.output)
        diff->report = found;
    diff->report.judgement = found.judgement;
    return STATUS_OK;
}

static void print(const struct task *task)
{
    check_print(task->result->verdict == VERDICT_ERROR ? stderr : stdout,
                &((const struct diff *)task)->report);
}

static int run(int argc, char **argv)
{
    struct diff diff = {{&diff.report.judgement, &check_schema, plan_page, work, .print = print},
                        .arguments = {(const char **)argv, (size_t)argc}};
    struct request *request = &diff.request;
    const struct usage usage = {
        "diff [OPTIONS] GOLDEN OUTPUT",
        "Compares an output with its golden. Exits 0 for pass, 1 for fail (the output is at "
        "fault)\n"
        "and 2 for error (nothing can be said). A file that has a signature needs no reader, and "
        "two\n"
        "folders are compared file by file. Either side may be compressed, a pipe, or - .",
        "  simverify diff --reader parboil/mri-q golden.out run.out\n"
        "  simverify diff --type f32 --rel 1e-5 --abs 1e-7 golden.bin run.bin\n"
        "  simverify diff --layout 'u32 n; f32 x[n]' --ulp 4 golden.bin run.bin\n"
        "  simverify diff --reader text --digits 1 golden.txt run.txt\n"
        "  simverify diff --type f32 --preset torch gpu.npy simulator.bin",
        2,
        2,
        {{"Formats", format_settings, request},
         {NULL, side_settings, request},
         {"Tolerance (a value passes if it meets any bound; these replace a reader's defaults)",
          rule_settings, &request->policy.general},
         {"Fields", override_settings, request},
         {NULL, field_settings, request},
         {NULL, diagnosis_settings, request},
         {"Text", text_settings, request},
         {"Captures", capture_settings, request},
         {"Reports", json_settings, &diff.task},
         {NULL, html_settings, &diff}},
        .reads_folders = true,
    };

    return task_run(&diff.task, &usage, argc, argv);
}

const struct command diff_command = {"diff", "compare one output with its golden", run};
