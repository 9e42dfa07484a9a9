#include "driver/system/document.h"

#include <string.h>

#include "readers/input/input.h"

enum {
    MAX_DOCUMENT_BYTES = 256 << 20
};

enum status document_load(const char *path, const char *kind, json_t **document,
                          struct error *error)
{
    json_error_t problem;
    char *bytes;
    size_t size;

    *document = NULL;
    if (input_load(path, MAX_DOCUMENT_BYTES, &bytes, &size, error) != STATUS_OK)
        return STATUS_TROUBLE;

    size_t mark = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_t *loaded = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);

    free(bytes);
    if (!loaded)
        return TROUBLE(error, "%s:%d: expected %s, found bad JSON: %s", path, problem.line, kind,
                       problem.text);
    if (get_count(loaded, "version") != REPORT_VERSION) {
        json_decref(loaded);
        return TROUBLE(error, "%s: expected %s with \"version\": %d", path, kind, REPORT_VERSION);
    }
    *document = loaded;
    return STATUS_OK;
}
