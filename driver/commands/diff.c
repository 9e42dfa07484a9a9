#include <string.h>

#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/options/rule_options.h"
#include "driver/report/explain.h"
#include "driver/report/html.h"
#include "driver/report/summary.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/pool.h"
#include "driver/system/progress.h"
#include "driver/system/text.h"

struct diff {
    struct request request;
    const char *json, *html;
    struct engine engine;
};

static const struct setting report_settings[] = {
    {"json", "FILE", "write the result as JSON; - for standard output", to_text,
     offsetof(struct diff, json)},
    {"html", "FILE", "write the result as a page, with pictures of the errors", to_text,
     offsetof(struct diff, html)},
    {0},
};

static void show_progress(void *context, const char *field, double done)
{
    (void)context;
    progress_show(field, done);
}

static json_t *work(void *context, size_t job)
{
    struct diff *diff = context;

    (void)job;
    diff->engine.progress = show_progress;

    json_t *result = check_run(&diff->request, &diff->engine);
    progress_clear();
    return result;
}

/* In a process of its own, so that even a crash in a library ends as a verdict. */
static json_t *run_check(struct diff *diff)
{
    json_t *result = pool_run_one(work, diff);

    if (json_object_get(result, "fields"))
        return result;

    json_t *refusal = check_error(&diff->request, get_text(result, "reason"));
    json_decref(result);
    return refusal;
}

/* What repeats the check: all but the operands, and where the reports go. */
static void keep_arguments(struct diff *diff, int argc, char **argv)
{
    struct request *request = &diff->request;

    for (int i = 1; i < argc; i++) {
        const char *flag = permanent_printf("%.*s", (int)strcspn(argv[i], "="), argv[i]);

        if (argv[i] == request->golden || argv[i] == request->output)
            continue;
        if (strncmp(flag, "--", 2) == 0 && setting_find(report_settings, flag + 2))
            i += strcmp(flag, argv[i]) == 0;
        else
            strings_add(&request->arguments, argv[i]);
    }
}

static enum status parse(struct diff *diff, int argc, char **argv, struct strings *paths,
                         struct error *error)
{
    struct request *request = &diff->request;
    const struct usage usage = {
        "diff [OPTIONS] GOLDEN OUTPUT",
        "Compares an output with its golden. Exits 0 for pass, 1 for fail (the output is at "
        "fault)\n"
        "and 2 for error (nothing can be said). HDF5, .npy and safetensors need no reader.",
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
         {"Text", text_settings, request},
         {"Reports", report_settings, diff}},
    };

    TRY(arguments_parse(&usage, argc, argv, paths, error));
    request->golden = paths->items[0];
    request->output = paths->items[1];
    keep_arguments(diff, argc, argv);
    TRY(request_check(request, error));
    return check_engine(1, &diff->engine, error);
}

static enum status check_reports(const struct diff *diff, const struct strings *paths,
                                 struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        TRY(file_check_spared(diff->json, paths->items[i], error));
        TRY(file_check_spared(diff->html, paths->items[i], error));
    }
    if (diff->json && diff->html && strcmp(diff->json, diff->html) == 0)
        return TROUBLE(error, "--json and --html both name %s", diff->json);
    return STATUS_OK;
}

/* The page of a suite that holds only this check. */
static enum status save_page(const struct diff *diff, json_t *check, struct error *error)
{
    json_t *benchmark = json_copy(check);

    set_text(benchmark, "name", diff->request.output);
    json_object_del(benchmark, "notes");
    json_array_append(list_at(benchmark, "outputs"), check);

    json_t *report = summary_report(NULL, json_pack("[o]", benchmark), NULL);
    enum status status = file_save(diff->html, html_write, report, error);
    json_decref(report);
    return status;
}

static enum status save_reports(const struct diff *diff, json_t *result, struct error *error)
{
    enum status status = diff->html ? save_page(diff, result, error) : STATUS_OK;

    if (status != STATUS_OK)
        set_verdict(result, VERDICT_ERROR, error->message);
    if (diff->json)
        TRY(json_save(result, diff->json, error));
    return status;
}

static int run(int argc, char **argv)
{
    struct diff diff = {0};
    struct strings paths;
    struct error error;
    enum status status = parse(&diff, argc, argv, &paths, &error);

    if (status != STATUS_OK)
        complain("%s", error.message);
    if (check_reports(&diff, &paths, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    /* With an operand missing, the name meant for the report may be the golden's. */
    if (paths.count < 2) {
        diff.html = NULL;
        diff.json = is_standard_output(diff.json) ? diff.json : NULL;
    }

    json_t *result = json_document(status == STATUS_OK ? run_check(&diff)
                                                       : check_error(&diff.request, error.message));
    bool prints =
        status == STATUS_OK && !is_standard_output(diff.json) && !is_standard_output(diff.html);
    enum verdict verdict = get_verdict(result);

    if (save_reports(&diff, result, &error) != STATUS_OK) {
        complain("%s", error.message);
        verdict = VERDICT_ERROR;
    } else if (prints) {
        explain_check(verdict == VERDICT_ERROR ? stderr : stdout, result);
    }
    json_decref(result);
    return (int)verdict;
}

const struct command diff_command = {"diff", "compare one output with its golden", run};
