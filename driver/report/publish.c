#include "driver/report/publish.h"

#include <string.h>
#include <unistd.h>

#include "driver/report/baseline.h"
#include "driver/report/html.h"
#include "driver/report/junit.h"
#include "driver/report/markdown.h"
#include "driver/report/table.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static const struct {
    const char *name;
    void (*write)(FILE *out, const void *report);
} formats[] = {
    {"junit.xml", junit_write},
    {"report.html", html_write},
    {"summary.md", markdown_write},
    {"report.json", json_write},
};

static SETTER(to_drift)
{
    size_t length = strcspn(text, "%");

    ((struct publication *)target)->limits_drift = true;
    if (strcmp(text + length, "%") != 0 ||
        to_amount(target, slot, permanent_printf("%.*s", (int)length, text), error) != STATUS_OK)
        return TROUBLE(error, "expected a percentage such as 2%%, found \"%s\"", text);
    *(double *)slot /= 100;
    return STATUS_OK;
}

const struct setting publication_settings[] = {
    {"results", "DIR", "where the reports go (default: results)", to_text,
     offsetof(struct publication, folder)},
    {"json", "FILE", "a copy of report.json; - for standard output", to_text,
     offsetof(struct publication, json)},
    {"baseline", "FILE", "list what changed since this earlier report.json", to_text,
     offsetof(struct publication, baseline)},
    {"max_drift", "P%", "fail if cycles or instructions moved further than this from it", to_drift,
     offsetof(struct publication, max_drift)},
    {0},
};

enum status publish_prepare(struct publication *publication, struct error *error)
{
    if (!publication->folder)
        publication->folder = "results";
    if (publication->limits_drift && !publication->baseline)
        return TROUBLE(error, "--max-drift needs a --baseline to measure from");
    return folder_claim(publication->folder, error);
}

enum status publish_read_baseline(struct publication *publication, struct error *error)
{
    return publication->baseline
               ? baseline_load(publication->baseline, &publication->earlier, error)
               : STATUS_OK;
}

enum status publish_check_spared(const struct publication *publication, struct strings inputs,
                                 struct error *error)
{
    for (size_t at = 0; at < inputs.count; at++) {
        const char *path = inputs.items[at];

        for (size_t i = 0; i < COUNT_OF(formats); i++)
            if (strcmp(path_name(path), formats[i].name) == 0)
                TRY(file_check_spared(path_join(publication->folder, formats[i].name), path,
                                      error));
        TRY(file_check_spared(publication->json, path, error));
    }
    return STATUS_OK;
}

static enum status save(const struct publication *publication, const json_t *report,
                        struct error *error)
{
    enum status status = STATUS_OK;

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *path = path_join(publication->folder, formats[i].name);

        if (status == STATUS_OK)
            status = file_save(path, formats[i].write, report, error);
        /* An earlier run's "pass" must not stand in for this run. Renaming needs no space. */
        if (status != STATUS_OK && access(path, F_OK) == 0)
            rename(path, permanent_printf("%s.old", path));
    }
    TRY(status);
    return publication->json ? json_save(report, publication->json, error) : STATUS_OK;
}

enum verdict publish(const struct publication *publication, json_t *report)
{
    if (publication->earlier)
        baseline_compare(report, publication->baseline, publication->earlier,
                         publication->limits_drift ? &publication->max_drift : NULL);
    json_decref(publication->earlier);

    enum verdict verdict = get_verdict(report);
    struct error error;
    enum status status = save(publication, report, &error);

    if (status != STATUS_OK) {
        verdict = VERDICT_ERROR;
        set_verdict(report, verdict, error.message);
    }
    if (!is_standard_output(publication->json)) {
        baseline_print(stdout, report);
        table_print(stdout, report);
    }
    if (json_object_get(report, "reason"))
        complain("%s", get_text(report, "reason"));
    json_decref(report);
    return verdict;
}
