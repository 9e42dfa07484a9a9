/* safetensors: a length, that much JSON naming each tensor's bytes, then the bytes. */
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "readers/binary/stored.h"

/* The format allows 100 MB, but parsed JSON takes many times its size. This is 100,000 tensors. */
enum {
    LENGTH_BYTES = 8,
    MAX_HEADER_BYTES = 16 << 20
};

struct tensor_extent {
    uint64_t begin, end;
    const char *name;
};

struct tensors {
    struct input_source *opened;
    uint64_t data_offset;
    struct tensor_extent *extents;
    size_t count;
    struct error *error;
};

static enum status bad_tensor(const struct tensors *tensors, const char *name, const char *problem)
{
    return BAD_DATA(tensors->error, "%s: the tensor \"%s\" %s", tensors->opened->file.path, name,
                    problem);
}

/* Returns the bits of a value, or of one part if it is complex, and 0 for an unknown type. */
static unsigned find_type(const char *name, struct field *field)
{
    static const struct {
        const char *name, *ours;
        unsigned packed_bits;
    } aliases[] = {
        {"BOOL", "u8"},       {"F8_E4M3", "e4m3fn"},       {"F8_E5M2", "e5m2"},
        {"F8_E8M0", "e8m0"},  {"F8_E4M3FNUZ", "e4m3fnuz"}, {"F8_E5M2FNUZ", "e5m2fnuz"},
        {"F6_E2M3", NULL, 6}, {"F6_E3M2", NULL, 6},        {"F4", NULL, 4},
    };

    field->exact = strcmp(name, "BOOL") == 0;
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (strcmp(name, aliases[i].name) != 0)
            continue;
        if (aliases[i].packed_bits)
            return aliases[i].packed_bits;
        name = aliases[i].ours;
    }
    return dtype_find(name, &field->type, &field->is_complex)
               ? 8 * (unsigned)dtypes[field->type].size
               : 0;
}

static bool read_shape(const json_t *sizes, uint64_t dims[MAX_RANK], struct field *field)
{
    size_t rank = json_array_size(sizes);

    if (!json_is_array(sizes) || rank >= MAX_RANK)
        return false;
    for (size_t axis = 0; axis < rank; axis++) {
        const json_t *size = json_array_get(sizes, axis);

        if (!json_is_integer(size) || json_integer_value(size) < 0)
            return false;
        dims[axis] = (uint64_t)json_integer_value(size);
    }
    dims[rank] = 2;
    return shape_init(&field->shape, (int)rank + field->is_complex, dims);
}

static enum status add_tensor(struct tensors *tensors, const char *name, json_t *tensor)
{
    struct source *source = &tensors->opened->source;
    struct field field = {.name = name};
    uint64_t dims[MAX_RANK], bits;
    json_int_t begin, end;
    const char *type;
    json_t *sizes;

    if (json_unpack(tensor, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &sizes, "data_offsets",
                    &begin, &end) != 0 ||
        begin < 0 || end < begin)
        return bad_tensor(tensors, name, "needs a dtype, a shape and two rising data_offsets");
    tensors->extents[tensors->count++] =
        (struct tensor_extent){(uint64_t)begin, (uint64_t)end, name};

    const struct stored stored = {.offset = tensors->data_offset + (uint64_t)begin};
    unsigned value_bits = find_type(type, &field);
    uint64_t bytes = (uint64_t)(end - begin);

    if (!value_bits) { /* A type that is newer than this reader can still be excluded. */
        error_set(tensors->error, CAUSE_MALFORMED,
                  "%s: the tensor \"%s\" has the unsupported dtype \"%s\"", source->path, name,
                  type);
        return stored_add_unreadable(source, name, tensors->error);
    }
    if (!read_shape(sizes, dims, &field) ||
        __builtin_mul_overflow(field.shape.count, value_bits, &bits) || bits % 8 ||
        bits / 8 != bytes)
        return bad_tensor(tensors, name, "has a shape that does not fill its data_offsets");
    if (value_bits % 8)
        return stored_add_packed(source,
                                 (struct field){name, .shape = {1, &bytes, bytes}, .flat = true},
                                 &stored, type, &field.shape, tensors->error);
    return stored_add(source, field, &stored, tensors->error);
}

static int by_position(const void *left, const void *right)
{
    const struct tensor_extent *first = left, *second = right;

    if (first->begin != second->begin)
        return first->begin < second->begin ? -1 : 1;
    return (first->end > second->end) - (first->end < second->end);
}

static enum status check_coverage(const struct tensors *tensors)
{
    uint64_t covered = 0, held = tensors->opened->file.size - tensors->data_offset;

    qsort(tensors->extents, tensors->count, sizeof *tensors->extents, by_position);
    for (size_t i = 0; i < tensors->count; i++) {
        const struct tensor_extent *extent = &tensors->extents[i];

        if (extent->begin != covered)
            return bad_tensor(tensors, extent->name,
                              extent->begin < covered ? "overlaps another" : "comes after a gap");
        covered = extent->end;
    }
    if (covered != held)
        return BAD_DATA(tensors->error,
                        "%s: the file is too %s: its header promises %" PRIu64
                        " bytes of data, but it holds %" PRIu64,
                        tensors->opened->file.path, held < covered ? "short" : "long", covered,
                        held);
    return STATUS_OK;
}

static enum status add_tensors(struct tensors *tensors, json_t *header)
{
    const char *name;
    json_t *tensor;

    json_object_foreach (header, name, tensor)
        if (strcmp(name, "__metadata__") != 0)
            TRY(add_tensor(tensors, name, tensor));
    TRY(check_coverage(tensors));
    return source_check_names(&tensors->opened->source, tensors->error);
}

static enum status parse_header(const struct input *file, uint64_t length, json_t **header,
                                struct error *error)
{
    char *text = malloc(length + 1);
    json_error_t problem;
    enum status status =
        text ? input_read(file, LENGTH_BYTES, text, length, error) : NO_MEMORY(error);

    *header = status == STATUS_OK
                  ? json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem)
                  : NULL;
    free(text);
    if (status == STATUS_OK && !json_is_object(*header))
        return BAD_DATA(error, "%s: bad safetensors header at byte %d: %s", file->path,
                        LENGTH_BYTES + problem.position,
                        *header ? "expected an object" : problem.text);
    return status;
}

static enum status open_safetensors(struct input *file, const struct read_options *options,
                                    struct source **source, struct error *error)
{
    uint64_t length;
    json_t *header;

    (void)options;
    TRY(input_read(file, 0, &length, sizeof length, error));
    if (length > MAX_HEADER_BYTES || length > file->size - LENGTH_BYTES)
        return BAD_DATA(error, "%s: the safetensors header claims %" PRIu64 " bytes, more than %s",
                        file->path, length,
                        length > MAX_HEADER_BYTES ? "the limit of 16 MiB" : "the file holds");

    struct tensors tensors = {.data_offset = LENGTH_BYTES + length, .error = error};
    TRY(stored_open(file, &tensors.opened, source, error));

    enum status status = parse_header(&tensors.opened->file, length, &header, error);
    if (status == STATUS_OK) {
        tensors.extents = calloc(json_object_size(header) + 1, sizeof *tensors.extents);
        status = tensors.extents ? add_tensors(&tensors, header) : NO_MEMORY(error);
    }
    free(tensors.extents);
    json_decref(header);
    return status;
}

const struct reader safetensors_reader = {
    .name = "safetensors",
    .summary = "named tensors; known by its header",
    .open = open_safetensors,
};
