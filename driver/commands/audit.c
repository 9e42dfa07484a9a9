#include <math.h>
#include <string.h>
#include <strings.h>

#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/commands/tuning/auditing.h"
#include "driver/manifest/selection.h"
#include "driver/options/arguments.h"
#include "driver/options/rule_options.h"
#include "driver/system/files.h"
#include "driver/system/text.h"

struct audit {
    struct suite suite;
    struct request request;
    struct benchmark lone; /* Stands in for a manifest when one golden is named. */
    const char *json;
    struct engine engine;
};

static const struct setting report_settings[] = {
    {"json", "FILE", "write the result as JSON; - for standard output", to_text,
     offsetof(struct audit, json)},
    {0},
};

static bool is_manifest(const char *path)
{
    const char *extension = strrchr(path, '.');

    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

/* Options for the other kind of operand would be ignored, and so audit something else. */
static enum status parse(struct audit *audit, int argc, char **argv, const char **path,
                         struct error *error)
{
    struct request *request = &audit->request;
    struct usage usage = {
        "audit MANIFEST.yaml|GOLDEN [OPTIONS]",
        "Plants faults in goldens, in memory, and lists those that the tolerance lets pass.\n"
        "Needs no outputs. Exits 0 if every check is sound, 1 on a gross miss, 2 on error.",
        "  simverify audit benchmarks/samples/manifest.yaml --golden golden\n"
        "  simverify audit --type f32 --abs 0.01 ranks.bin",
        1,
        1,
        {{"Reports", report_settings, audit},
         {"For a manifest", suite_settings, &audit->suite},
         {"For one golden: formats", format_settings, request},
         {"Tolerance", rule_settings, &request->policy.general},
         {"Fields", override_settings, request},
         {NULL, field_settings, request},
         {"Text", text_settings, request}},
    };
    struct strings operands;

    TRY(arguments_parse(&usage, argc, argv, &operands, error));
    *path = operands.items[0];
    *audit = (struct audit){0};
    if (is_manifest(*path))
        usage.groups[2].settings = NULL;
    else
        usage.groups[1] = usage.groups[0];
    if (arguments_parse(&usage, argc, argv, &operands, error) == STATUS_OK)
        return STATUS_OK;
    return TROUBLE(error, "%s is taken as %s", *path,
                   is_manifest(*path) ? "a manifest, which sets its own formats and tolerances"
                                      : "one golden, which takes no options of a suite; a "
                                        "manifest's name ends in .yaml or .yml");
}

static enum status prepare(struct audit *audit, int argc, char **argv, struct error *error)
{
    const char *path;

    TRY(parse(audit, argc, argv, &path, error));
    if (is_manifest(path)) {
        TRY(suite_open(&audit->suite, path, error));
    } else {
        audit->request.golden = audit->request.output = path;
        TRY(request_check(&audit->request, error));
        audit->lone = (struct benchmark){
            .name = path, .requests = &audit->request, .request_count = 1, .time_limit = INFINITY};
        audit->suite =
            (struct suite){.jobs = 1, .manifest = {.benchmarks = &audit->lone, .count = 1}};
    }

    struct strings inputs = suite_files(&audit->suite);
    for (size_t i = 0; i < inputs.count; i++)
        TRY(file_check_spared(audit->json, inputs.items[i], error));
    return check_engine(audit->suite.jobs, &audit->engine, error);
}

static int run(int argc, char **argv)
{
    struct audit audit = {0};
    struct error error;

    if (prepare(&audit, argc, argv, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    json_t *report = audit_suite(&audit.suite, audit.engine);
    enum verdict verdict = get_verdict(report);

    if (!is_standard_output(audit.json))
        audit_print(stdout, report);
    if (verdict == VERDICT_ERROR)
        complain("%s", get_text(report, "reason"));
    if (audit.json && json_save(report, audit.json, &error) != STATUS_OK) {
        complain("%s", error.message);
        verdict = VERDICT_ERROR;
    }
    json_decref(report);
    return (int)verdict;
}

const struct command audit_command = {"audit", "show which faults a tolerance would let pass", run};
