/* NumPy's .npy, which is a header and then one array, and .npz, which is a zip archive of them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "readers/binary/npy_header.h"
#include "readers/input/zip.h"

#define EXTENSION ".npy"

enum {
    MAX_GROUPED_RECORD_BYTES = 64 << 10 /* Members of larger records are cheap to read alone. */
};

/* One array, and where its .npy bytes lie. */
struct array {
    const char *name; /* NULL in a .npy file. */
    const struct input *bytes;
    struct stored start;
    struct npy_header header;
    const struct shape *records;
};

static const char *field_name(const struct array *array, const struct npy_member *member,
                              struct arena *arena)
{
    if (array->name && member->name[0])
        return arena_printf(arena, "%s.%s", array->name, member->name);
    return array->name ? array->name : member->name[0] ? member->name : "values";
}

static enum status add_field(struct source *source, const struct array *array,
                             const struct npy_member *member, struct error *error)
{
    const struct npy_header *header = &array->header;
    struct dimensions all = header->dimensions;
    uint64_t strides[MAX_RANK], stride = header->item_bytes;
    bool is_string = member->type.type == DTYPE_BYTES;
    struct field field = {.name = field_name(array, member, &source->arena),
                          .kind = is_string ? "string" : NULL,
                          .type = member->type.type,
                          .exact = member->is_bool,
                          .is_complex = member->type.is_complex};
    const struct stored stored = {.offset =
                                      array->start.offset + header->data_offset + member->offset,
                                  .is_in_spool = array->start.is_in_spool,
                                  .big_endian = member->type.big_endian,
                                  .strides = strides,
                                  .string_bytes = is_string ? (uint32_t)member->size : 0,
                                  .is_ucs4 = member->is_ucs4};

    if (!field.name)
        return NO_MEMORY(error);
    if (all.rank + member->dimensions.rank >= MAX_RANK)
        return BAD_DATA(error, "%s: \"%s\" is over the limit of 39 dimensions", header->label,
                        field.name);
    for (int step = 0; step < all.rank; step++) {
        int axis = header->fortran_order ? step : all.rank - 1 - step;

        strides[axis] = stride;
        stride *= all.dims[axis];
    }
    for (int axis = 0; axis < member->dimensions.rank; axis++) {
        strides[all.rank] = member->strides[axis];
        all.dims[all.rank++] = member->dimensions.dims[axis];
    }
    if (field.is_complex) {
        strides[all.rank] = member->size / 2;
        all.dims[all.rank++] = 2;
    }
    if (!shape_init(&field.shape, all.rank, all.dims))
        return BAD_DATA(error, "%s: the .npy shape is larger than any file", header->label);
    if (!is_string && !member->is_scattered && field.shape.count)
        field.records = array->records;
    return stored_add(source, field, &stored, error);
}

static enum status add_fields(struct source *source, struct array *array, struct error *error)
{
    const struct npy_header *header = &array->header;
    uint64_t bytes, held = array->bytes->size - header->data_offset;
    struct shape shape;

    if (!shape_init(&shape, header->dimensions.rank, header->dimensions.dims) ||
        __builtin_mul_overflow(shape.count, header->item_bytes, &bytes))
        return BAD_DATA(error, "%s: the .npy shape is larger than any file", header->label);
    if (bytes != held)
        return BAD_DATA(error,
                        "%s: the file is too %s: its header promises %" PRIu64
                        " bytes at offset %" PRIu64 ", but it holds %" PRIu64,
                        header->label, held < bytes ? "short" : "long", bytes, header->data_offset,
                        held);
    if (header->member_count > 1 && shape.count > 1 &&
        header->item_bytes <= MAX_GROUPED_RECORD_BYTES) {
        shape.dims =
            arena_copy(&source->arena, shape.dims, (size_t)shape.rank * sizeof *shape.dims);
        array->records = arena_copy(&source->arena, &shape, sizeof shape);
        if (!shape.dims || !array->records)
            return NO_MEMORY(error);
    }
    for (size_t i = 0; i < header->member_count; i++)
        TRY(add_field(source, array, &header->members[i], error));
    return STATUS_OK;
}

static enum status add_array(struct source *source, struct array *array, struct error *error)
{
    enum status status = npy_header_read(array->bytes, &array->header, error);

    if (status == STATUS_OK)
        status = add_fields(source, array, error);
    source->used_type |= array->header.used_type;
    free(array->header.members);
    return status;
}

static enum status open_npy(struct input *input, const struct read_options *options,
                            struct source **source, struct error *error)
{
    struct input_source *opened;

    TRY(stored_open(input, &opened, source, error));

    struct array array = {.bytes = &opened->file, .header = {opened->file.path, options->type}};
    TRY(add_array(*source, &array, error));
    return source_check_names(*source, error);
}

/* An array that cannot be read, such as one of objects, can still be excluded. */
static enum status add_member(struct source *source, const struct zip_member *member,
                              const char *named_type, struct arena *scratch, struct error *error)
{
    size_t length = strlen(member->name), stem = length - min_u64(length, strlen(EXTENSION));
    struct array array = {
        .name = arena_copy(scratch, member->name,
                           strcmp(member->name + stem, EXTENSION) == 0 ? stem : length),
        .bytes = &member->contents,
        .start = {member->offset, member->is_deflated},
        .header = {arena_printf(scratch, "%s: %s", source->path, member->name), named_type}};

    if (!array.name || !array.header.label)
        return NO_MEMORY(error);

    enum status status = add_array(source, &array, error);
    return status == STATUS_BAD_DATA ? stored_add_unreadable(source, array.name, error) : status;
}

static enum status open_npz(struct input *input, const struct read_options *options,
                            struct source **source, struct error *error)
{
    struct input_source *opened;
    struct arena scratch = {0};

    TRY(stored_open(input, &opened, source, error));

    struct zip zip = {&opened->file, &opened->spool};
    enum status status = zip_list(&zip, &scratch, error);
    for (size_t i = 0; status == STATUS_OK && i < zip.count; i++) {
        status = zip_unpack(&zip, &zip.members[i], error);
        if (status == STATUS_OK)
            status = add_member(*source, &zip.members[i], options->type, &scratch, error);
    }
    arena_clear(&scratch);
    return status == STATUS_OK ? source_check_names(*source, error) : status;
}

const struct reader npy_reader = {
    .name = "npy",
    .summary = "a NumPy array; known by its signature",
    .open = open_npy,
};

const struct reader npz_reader = {
    .name = "npz",
    .summary = "NumPy arrays in a zip archive; known by its signature",
    .open = open_npz,
};
