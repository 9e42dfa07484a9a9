#include "driver/report/publish.h"

#include <string.h>
#include <unistd.h>

#include "driver/report/junit.h"
#include "driver/report/table.h"
#include "driver/support/files.h"
#include "driver/support/keep.h"
#include "driver/support/text.h"

static const struct {
    const char *name;
    void (*write)(FILE *out, const void *report);
} formats[] = {
    {"junit.xml", junit_write},
    {"report.json", json_write},
};

const struct setting publication_settings[] = {
    {"results", "DIR", "where the reports go (default: results)", to_text,
     offsetof(struct publication, folder)},
    {"json", "FILE", "a copy of report.json; - for standard output", to_text,
     offsetof(struct publication, json)},
    {0},
};

enum status publish_prepare(struct publication *publication, struct error *error)
{
    if (!publication->folder)
        publication->folder = "results";
    return folder_claim(publication->folder, error);
}

bool publish_replaces(const struct publication *publication, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0 &&
            same_file(path, path_join(publication->folder, name)))
            return true;
    return publication->json && same_file(publication->json, path);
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
            rename(path, keep_printf("%s.old", path));
    }
    TRY(status);
    return publication->json ? json_save(report, publication->json, error) : STATUS_OK;
}

enum verdict publish(const struct publication *publication, json_t *report)
{
    enum verdict verdict = get_verdict(report);
    struct error error;
    enum status status = save(publication, report, &error);

    if (status != STATUS_OK) {
        verdict = VERDICT_ERROR;
        set_verdict(report, verdict, error.message);
    }
    if (!publication->json || strcmp(publication->json, "-") != 0)
        table_print(stdout, report);
    if (json_object_get(report, "reason"))
        complain("%s", get_text(report, "reason"));
    json_decref(report);
    return verdict;
}
