/* Buffers that atomics fill, in which the order of the elements is chance. */
#include "readers/capture/values.h"

#include <math.h>
#include <stdlib.h>

#include "compare/model/value.h"

/* What is gathered from a slice's elements. */
struct gathering {
    size_t size;
    uint64_t count, room;
    uint64_t hash; /* A sum, so their order does not matter. */
    uint8_t *elements;
};

static void gather(void *context, const uint8_t *element)
{
    struct gathering *gathering = context;

    if (gathering->count < gathering->room)
        memcpy(gathering->elements + gathering->count * gathering->size, element, gathering->size);
    gathering->count++;

    uint64_t hash = capture_hash(1, element, gathering->size);
    gathering->hash += capture_hash(1, &hash, sizeof hash);
}

enum status order_count(struct capture *leader, struct slice *slice, struct pages *pages,
                        struct error *error)
{
    struct gathering gathering = {slice->element->size};

    TRY(values_each_element(leader, slice, pages, gather, &gathering, error));
    slice->judged_elements = gathering.count;
    return STATUS_OK;
}

/* Integers decide first, since floats that differ by rounding could sort differently. */
static int by_value(const void *left, const void *right, void *context)
{
    const struct element *element = context;

    for (size_t at = 0; at < 2 * element->member_count; at++) {
        bool takes_floats = at >= element->member_count;
        const struct member *member = &element->members[at - takes_floats * element->member_count];

        for (size_t i = 0; dtype_is_float(member->type) == takes_floats && i < member->count; i++) {
            size_t offset = member->offset + i * dtypes[member->type].size;
            long double first = value_load(member->type, (const char *)left + offset);
            long double second = value_load(member->type, (const char *)right + offset);
            int order = isnan(first) || isnan(second) ? !!isnan(first) - !!isnan(second)
                                                      : (first > second) - (first < second);

            if (order)
                return order;
        }
    }
    return 0;
}

static enum status sort(struct capture *capture, const struct slice *slice, struct pages *pages,
                        struct error *error)
{
    struct gathering gathering = {slice->element->size, .room = slice->judged_elements};

    if (capture->sorted_slice == slice)
        return STATUS_OK;
    capture->sorted_slice = NULL;
    free(capture->sorted);
    capture->sorted = gathering.elements = calloc(gathering.room, gathering.size);
    if (!capture->sorted)
        return NO_MEMORY(error);
    TRY(values_each_element(capture, slice, pages, gather, &gathering, error));
    qsort_r(capture->sorted, gathering.room, gathering.size, by_value, (void *)slice->element);
    capture->sorted_slice = slice;
    return STATUS_OK;
}

enum status order_read(struct capture *capture, const struct slice *slice, struct pages *pages,
                       uint64_t first, size_t count, void *values, struct error *error)
{
    const struct member *member = slice->member;
    size_t size = dtypes[member->type].size;

    pthread_mutex_lock(&capture->sorting);

    enum status status = sort(capture, slice, pages, error);
    for (uint64_t i = first; status == STATUS_OK && i < first + count; i++)
        memcpy((char *)values + (i - first) * size,
               capture->sorted + i / member->count * slice->element->size + member->offset +
                   i % member->count * size,
               size);
    pthread_mutex_unlock(&capture->sorting);
    return status;
}

enum status capture_is_reordered(struct view golden, struct view actual, bool *is_reordered,
                                 struct error *error)
{
    const struct slice *slice = golden.field->detail;
    struct source *sources[] = {golden.source, actual.source};
    struct gathering sides[] = {{slice->element->size}, {slice->element->size}};
    struct pages *pages = pages_new();
    enum status status = pages ? STATUS_OK : NO_MEMORY(error);

    for (size_t i = 0; status == STATUS_OK && i < COUNT_OF(sides); i++)
        status = values_each_element((struct capture *)sources[i], slice, pages, gather, &sides[i],
                                     error);
    pages_free(pages);
    *is_reordered = sides[0].hash == sides[1].hash;
    return status;
}
