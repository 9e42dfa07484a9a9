/* What calibrating captures needs beyond other files. */
#include "driver/commands/tuning/calibrating.h"
#include "driver/system/permanent.h"
#include "readers/capture/capture.h"

static enum status note_if_reordered(void *context, const struct field_result *result,
                                     struct error *error)
{
    struct strings *found = context;
    bool is_reordered = false;

    if (!result->failed || !result->pair)
        return STATUS_OK;

    const struct capture_place *place = capture_place_of(result->pair->golden.field);
    if (!place->is_untyped)
        TRY(capture_is_reordered(result->pair->golden, result->pair->actual, &is_reordered, error));
    if (is_reordered && !strings_have(*found, place->label))
        strings_add(found, permanent_text(place->label));
    return STATUS_OK;
}

enum status captures_align(struct source *const *sources, size_t count, struct error *error)
{
    for (size_t run = 1; source_is_capture(sources[0]) && run < count; run++)
        if (source_is_capture(sources[run]))
            TRY(sources[0]->ops->align(sources[0], sources[run], error));
    return STATUS_OK;
}

struct strings captures_find_reordered(struct source *const *sources, size_t count,
                                       const struct calibrating *calibrating)
{
    struct strings found = {0};
    struct file_result result;

    for (size_t run = 1; source_is_capture(sources[0]) && run < count; run++)
        if (source_is_capture(sources[run]))
            compare_sources(sources[0], sources[run], &calibrating->request.policy,
                            &calibrating->engine, &(struct observer){note_if_reordered, &found},
                            &result);
    return found;
}
