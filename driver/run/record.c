#include "driver/run/record.h"

#include <ctype.h>
#include <string.h>

#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

static const char *const state_names[] = {[RECORD_PENDING] = "pending",
                                          [RECORD_NOT_STARTED] = "not-started",
                                          [RECORD_INTERRUPTED] = "interrupted",
                                          [RECORD_TIMED_OUT] = "timed-out",
                                          [RECORD_ENDED] = "ended"};

/* clang-format off */
#define OWNER struct run_record
static SCHEMA(record_schema,
    {VALUE("name", name)},
    {WORD("state", state, state_names, COUNT_OF(state_names)), REQUIRED},
    {VALUE("command", command)},
    {VALUE("directory", directory), IS_PATH},
    {VALUE("program", program), IS_PATH},
    {VALUE("fingerprint", fingerprint)},
    {VALUE("simulator", simulator)},
    {VALUE("problem", problem)},
    {VALUE("started_ns", started), OPTIONAL},
    {VALUE("seconds", seconds), OPTIONAL},
    {VALUE("exit_code", exit_code), ONLY_IF(has_begun)},
    {VALUE("left_work_running", left_work_running), OPTIONAL});
#undef OWNER
/* clang-format on */

const char *record_path(const char *outputs, const struct benchmark *benchmark, const char *kind)
{
    char *stem = permanent_printf("%.120s", benchmark->name);

    for (char *at = stem; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-')
            *at = '_';
    /* The hash keeps apart names that would give the same stem. */
    if (strcmp(stem, benchmark->name) != 0)
        stem = permanent_printf("%s.%.12s", stem, hash_text(benchmark->name));
    return path_join(outputs, permanent_printf(RECORD_FOLDER "/%s.%s", stem, kind));
}

enum status record_load(const char *outputs, const struct benchmark *benchmark,
                        struct run_record *record, struct error *error)
{
    const char *path = record_path(outputs, benchmark, "json");

    *record = (struct run_record){0};
    if (is_absent(path))
        return STATUS_OK;
    TRY(document_load(path, "the record of a run", &record_schema, record, error));
    if (record->state >= RECORD_INTERRUPTED && (record->started <= 0 || !record->has_begun ||
                                                record->exit_code < 0 || record->exit_code > 255))
        return TROUBLE(error, "%s: expected the record of a run, with its start and exit code",
                       path);
    return STATUS_OK;
}

enum status record_save(const char *outputs, const struct benchmark *benchmark,
                        struct run_record record, struct error *error)
{
    record.name = benchmark->name;
    record.has_begun = record.state >= RECORD_INTERRUPTED;
    record.started = record.has_begun ? record.started : 0;
    return document_save(record_path(outputs, benchmark, "json"), &record_schema, &record, error);
}
