#include <math.h>
#include <string.h>
#include <strings.h>

#include "driver/commands/command.h"
#include "driver/commands/tuning/auditing.h"
#include "driver/options/request.h"
#include "driver/system/text.h"

struct audit {
    struct task task;
    struct suite suite;
    struct request request;
    struct benchmark lone; /* Stands in for a manifest when one golden is named. */
    struct audit_report report;
};

/* The first groups of options. The rest are for one golden. */
enum {
    FOR_REPORTS,
    FOR_MANIFEST
};

static bool is_manifest(const char *path)
{
    const char *extension = strrchr(path, '.');

    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

static enum status open_manifest(struct audit *audit, const char *path, struct error *error)
{
    if (audit->task.given & ~(1U << FOR_REPORTS | 1U << FOR_MANIFEST))
        return TROUBLE(
            error, "%s is taken as a manifest, which sets its own formats and tolerances", path);
    TRY(suite_open(&audit->suite, path, error));
    return task_spare(&audit->task, suite_files(&audit->suite), error);
}

static enum status open_golden(struct audit *audit, const char *path, struct error *error)
{
    if (audit->task.given & 1U << FOR_MANIFEST)
        return TROUBLE(error,
                       "%s is taken as one golden, which takes no options of a suite; a "
                       "manifest's name ends in .yaml or .yml",
                       path);
    audit->request.golden = audit->request.output = path;
    audit->lone = (struct benchmark){.name = path,
                                     .requests = &audit->request,
                                     .request_count = 1,
                                     .time_limit.seconds = INFINITY};
    audit->suite = (struct suite){.jobs = 1, .manifest = {.benchmarks = &audit->lone, .count = 1}};
    return request_check(&audit->request, error);
}

static enum status work(struct task *task, struct error *error)
{
    struct audit *audit = (struct audit *)task;
    const char *path = task->operands.items[0];
    struct engine engine;

    TRY(is_manifest(path) ? open_manifest(audit, path, error) : open_golden(audit, path, error));
    TRY(engine_choose(audit->suite.jobs, &engine, error));
    audit_suite(&audit->suite, &engine, &audit->report);
    return STATUS_OK;
}

static void print(const struct task *task)
{
    audit_print(stdout, &((const struct audit *)task)->report);
    if (task->result->verdict == VERDICT_ERROR)
        complain("%s", task->result->reason);
}

static int run(int argc, char **argv)
{
    struct audit audit = {{&audit.report.judgement, &audit_schema, .work = work, .print = print}};
    struct request *request = &audit.request;
    const struct usage usage = {
        "audit MANIFEST.yaml|GOLDEN [OPTIONS]",
        "Plants faults in goldens, in memory, and lists those that the tolerance lets pass.\n"
        "Needs no outputs. Exits 0 if every check is sound, 1 on a gross miss, 2 on error.",
        "  simverify audit benchmarks/samples/manifest.yaml --golden golden\n"
        "  simverify audit --type f32 --abs 0.01 ranks.bin",
        1,
        1,
        {{"Reports", json_settings, &audit.task},
         {"For a manifest", suite_settings, &audit.suite},
         {"For one golden: formats", format_settings, request},
         {"Tolerance", rule_settings, &request->policy.general},
         {"Fields", override_settings, request},
         {NULL, field_settings, request},
         {"Text", text_settings, request}},
        .reads_folders = true,
    };

    return task_run(&audit.task, &usage, argc, argv);
}

const struct command audit_command = {"audit", "show which faults a tolerance would let pass", run};
