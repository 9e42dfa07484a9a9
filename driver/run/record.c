#include "driver/run/record.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "driver/system/document.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

static const char *const state_names[] = {[RECORD_PENDING] = "pending",
                                          [RECORD_NOT_STARTED] = "not-started",
                                          [RECORD_INTERRUPTED] = "interrupted",
                                          [RECORD_TIMED_OUT] = "timed-out",
                                          [RECORD_ENDED] = "ended"};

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
    json_t *json;

    *record = (struct run_record){.command = "", .fingerprint = "", .problem = ""};
    if (access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return STATUS_OK;
    TRY(document_load(path, "the record of a run", &json, error));
    for (enum record_state state = RECORD_PENDING; state <= RECORD_ENDED; state++)
        if (strcmp(get_text(json, "state"), state_names[state]) == 0)
            record->state = state;
    record->command = permanent_printf("%s", get_text(json, "command"));
    record->fingerprint = permanent_printf("%s", get_text(json, "fingerprint"));
    record->problem = permanent_printf("%s", get_text(json, "problem"));
    record->started = (int64_t)get_count(json, "started_ns");
    record->seconds = get_real(json, "seconds");

    const json_t *code = json_object_get(json, "exit_code");
    bool is_whole = record->state < RECORD_INTERRUPTED ||
                    (record->started && json_is_integer(code) && json_integer_value(code) >= 0 &&
                     json_integer_value(code) < 256);

    record->exit_code = (int)json_integer_value(code);
    json_decref(json);
    if (record->state == RECORD_ABSENT || !is_whole)
        return TROUBLE(error, "%s: expected the record of a run, with its state and exit code",
                       path);
    return STATUS_OK;
}

enum status record_save(const char *outputs, const struct benchmark *benchmark,
                        const struct run_record *record, struct error *error)
{
    json_t *json = json_document(json_object());

    set_text(json, "name", benchmark->name);
    set_text(json, "state", state_names[record->state]);
    set_text(json, "command", record->command);
    set_text(json, "fingerprint", record->fingerprint);
    set_text(json, "problem", record->problem);
    if (record->state >= RECORD_INTERRUPTED) {
        set_count(json, "started_ns", (uint64_t)record->started);
        set_real(json, "seconds", record->seconds);
        set_count(json, "exit_code", (uint64_t)record->exit_code);
    }

    enum status status = json_save(json, record_path(outputs, benchmark, "json"), error);
    json_decref(json);
    return status;
}
