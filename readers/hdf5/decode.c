#include "readers/hdf5/decode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    ALLOCATION_OVERHEAD = 16,
    UNLABELLED_SIZE = 40,
};

/* A sequence being flattened. The first pass has no arrays, and only counts. */
struct gathering {
    char *items;
    uint64_t *lengths;
    size_t item_count, length_count;
};

void *hdf5_allocate(struct hdf5_decoding *decoding, size_t size)
{
    if (size > decoding->budget || decoding->budget - size < ALLOCATION_OVERHEAD) {
        decoding->is_over_budget = true;
        return NULL;
    }
    decoding->budget -= size + ALLOCATION_OVERHEAD;
    return arena_alloc(decoding->contents, size);
}

enum status hdf5_refusal(struct hdf5_decoding *decoding)
{
    if (!decoding->is_over_budget)
        return NO_MEMORY(decoding->error);
    error_set(decoding->error, CAUSE_MALFORMED, "has an element larger than the limit of %d MiB",
              MAX_VALUE_BYTES >> 20);
    return STATUS_TOO_BIG;
}

static size_t unpadded_length(const struct hdf5_type *type, const char *text)
{
    size_t length = type->size;

    if (type->padding == H5T_STR_NULLTERM)
        return strnlen(text, length);
    while (length && (text[length - 1] == '\0' ||
                      (text[length - 1] == ' ' && type->padding == H5T_STR_SPACEPAD)))
        length--;
    return length;
}

static enum status copy_bytes(struct hdf5_decoding *decoding, const char *from, size_t size,
                              struct bytes *value)
{
    void *copy = hdf5_allocate(decoding, size);

    if (!copy)
        return hdf5_refusal(decoding);
    *value = (struct bytes){memcpy(copy, from, size), size};
    return STATUS_OK;
}

static enum status decode_string(struct hdf5_decoding *decoding, const char *from,
                                 struct bytes *value)
{
    const struct hdf5_type *type = decoding->leaf->type;
    const char *text;

    if (!type->is_indirect)
        return copy_bytes(decoding, from, unpadded_length(type, from), value);
    memcpy(&text, from, sizeof text);
    *value = text ? (struct bytes){text, strlen(text)} : (struct bytes){"", 0};
    return STATUS_OK;
}

static enum status decode_enum(struct hdf5_decoding *decoding, const char *from,
                               struct bytes *value)
{
    const struct hdf5_type *type = decoding->leaf->type;
    uint64_t number = hdf5_number_integer(&type->base->number, from);
    const char *label = hdf5_type_label(type, number);
    bool is_negative = type->base->number.is_signed && number >> 63;
    char text[UNLABELLED_SIZE];

    if (label) {
        *value = (struct bytes){label, strlen(label)};
        return STATUS_OK;
    }
    snprintf(text, sizeof text, "%s%" PRIu64 " (no label)", is_negative ? "-" : "",
             is_negative ? -number : number);
    return copy_bytes(decoding, text, strlen(text), value);
}

static enum status decode_bits(struct hdf5_decoding *decoding, const char *from,
                               struct bytes *value)
{
    const struct hdf5_number *number = &decoding->leaf->type->number;
    char *text = hdf5_allocate(decoding, hdf5_number_hex_size(number));

    if (!text)
        return hdf5_refusal(decoding);
    *value = (struct bytes){text, hdf5_number_hex(number, from, text)};
    return STATUS_OK;
}

static enum status decode_bytes(struct hdf5_decoding *decoding, const char *from,
                                struct bytes *value)
{
    switch (decoding->leaf->type->class) {
    case HDF5_STRING:
        return decode_string(decoding, from, value);
    case HDF5_ENUM:
        return decode_enum(decoding, from, value);
    case HDF5_REFERENCE:
        return hdf5_reference_decode(decoding, from, value);
    case HDF5_OPAQUE:
    case HDF5_TIME:
        return copy_bytes(decoding, from, decoding->leaf->type->size, value);
    default:
        return decode_bits(decoding, from, value);
    }
}

static enum status decode_items(struct hdf5_decoding *decoding, const char *from, ptrdiff_t stride,
                                size_t count, void *values)
{
    from += decoding->leaf->offset;
    if (decoding->type != DTYPE_BYTES)
        return hdf5_number_decode(&decoding->leaf->type->number, from, stride, count, values)
                   ? STATUS_OK
                   : BAD_DATA(decoding->error, "has a number of more than 64 significant bits");
    for (size_t at = 0; at < count; at++)
        TRY(decode_bytes(decoding, from + (ptrdiff_t)at * stride, (struct bytes *)values + at));
    return STATUS_OK;
}

static enum status gather(struct hdf5_decoding *decoding, int depth, const char *from,
                          struct gathering *gathering)
{
    const struct hdf5_leaf *leaf = decoding->leaf;
    const struct hdf5_step *step = &leaf->steps[depth];
    hvl_t run = {step->count, (void *)(from + step->offset)};

    if (step->count == 0)
        memcpy(&run, from + step->offset, sizeof run);
    if (depth > leaf->axis_count) {
        if (gathering->lengths)
            gathering->lengths[gathering->length_count] = run.len;
        gathering->length_count++;
    }
    if (depth + 1 < leaf->step_count) {
        for (size_t at = 0; at < run.len; at++)
            TRY(gather(decoding, depth + 1, (char *)run.p + (ptrdiff_t)at * step->stride,
                       gathering));
        return STATUS_OK;
    }
    if (gathering->items && run.len)
        TRY(decode_items(decoding, run.p, step->stride, run.len,
                         gathering->items + gathering->item_count * dtypes[decoding->type].size));
    gathering->item_count += run.len;
    return STATUS_OK;
}

static enum status decode_sequence(struct hdf5_decoding *decoding, const char *from,
                                   struct sequence *value)
{
    struct gathering counted = {0};

    TRY(gather(decoding, decoding->leaf->axis_count, from, &counted));

    size_t outline_size = counted.length_count * sizeof(uint64_t);
    struct gathering filled = {
        hdf5_allocate(decoding, counted.item_count * dtypes[decoding->type].size),
        hdf5_allocate(decoding, outline_size)};
    if (!filled.items || !filled.lengths)
        return hdf5_refusal(decoding);
    *value = (struct sequence){filled.items, counted.item_count, {filled.lengths, outline_size}};
    return gather(decoding, decoding->leaf->axis_count, from, &filled);
}

enum status hdf5_decode(struct hdf5_decoding *decoding, const char *from, ptrdiff_t stride,
                        size_t count, void *values)
{
    if (decoding->leaf->axis_count == decoding->leaf->step_count)
        return decode_items(decoding, from, stride, count, values);
    for (size_t at = 0; at < count; at++)
        TRY(decode_sequence(decoding, from + (ptrdiff_t)at * stride,
                            (struct sequence *)values + at));
    return STATUS_OK;
}
