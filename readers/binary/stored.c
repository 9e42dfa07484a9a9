#include "readers/binary/stored.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compare/simd/simd.h"
#include "readers/binary/strided.h"

enum {
    TRANSPOSE_EDGE = 512, /* Both orders then read runs of this many values. */
    MAX_STRINGS_BYTES = 4 << 20,
};

static const struct input *input_of(const struct source *source, const struct stored *stored)
{
    const struct input_source *opened = (const struct input_source *)source;

    return stored->is_in_spool ? &opened->spool : &opened->file;
}

static size_t stored_size(const struct field *field, const struct stored *stored)
{
    return stored->string_bytes ? stored->string_bytes : dtypes[field->type].size;
}

/* `first` is the index of the first value, whose parity tells a complex number's parts apart. */
static void negate(const struct field *field, uint64_t first, bool alternates, uint8_t *values,
                   size_t count)
{
    const struct stored *stored = field->detail;
    size_t size = dtypes[field->type].size;

    for (size_t i = 0; i < count; i++, values += size) {
        uint64_t bits = 0;

        if (!stored->negates[field->is_complex && (first + (alternates ? i : 0)) % 2])
            continue;
        memcpy(&bits, values, size);
        bits = dtype_is_integer(field->type) ? -bits : bits ^ UINT64_C(1) << (8 * size - 1);
        memcpy(values, &bits, size);
    }
}

/* UTF-8 is never longer than UCS-4, so `room` is as large as `raw`. */
static enum status convert_strings(const struct source *source, const struct field *field,
                                   char *raw, char *room, struct bytes *strings, size_t count,
                                   struct error *error)
{
    const struct stored *stored = field->detail;
    iconv_t converter = iconv_open("UTF-8", stored->big_endian ? "UCS-4BE" : "UCS-4LE");
    bool is_valid = true;

    if ((intptr_t)converter == -1)
        return TROUBLE(error, "cannot convert from UCS-4: %s", strerror(errno));
    for (size_t i = 0; is_valid && i < count; i++) {
        char *from = raw + i * stored->string_bytes, *start = room;
        size_t left = (strings[i].size + 3) / 4 * 4, room_left = left;

        is_valid = iconv(converter, &from, &left, &room, &room_left) != (size_t)-1;
        strings[i] = (struct bytes){start, (size_t)(room - start)};
    }
    iconv_close(converter);
    return is_valid ? STATUS_OK
                    : BAD_DATA(error, "%s: \"%s\" holds a string that is not Unicode", source->path,
                               field->name);
}

/* Reads the values in `box` if there is one, and otherwise those from `first` on. */
static enum status read_raw(struct source *source, const struct field *field, const struct box *box,
                            uint64_t first, size_t count, void *raw, struct error *error)
{
    const struct stored *stored = field->detail;
    const struct input *input = input_of(source, stored);
    size_t size = stored_size(field, stored);

    if (stored->decode)
        return stored->decode(input, field, first, count, raw, error);
    if (!box)
        return input_read(input, stored->offset + first * size, raw, count * size, error);
    return strided_read(&(struct strided_array){input, field->shape.rank, stored->strides}, box,
                        &(struct strided_part){stored->offset, size, raw}, 1, error);
}

static enum status read_strings(struct source *source, const struct field *field,
                                const struct box *box, uint64_t first, size_t count,
                                struct bytes *strings, struct cursor *cursor, struct error *error)
{
    const struct stored *stored = field->detail;
    size_t width = stored->string_bytes;

    if (count * width > MAX_STRINGS_BYTES) {
        error_set(error, CAUSE_MALFORMED, "%s: a string of \"%s\" is over the limit of 4 MiB",
                  source->path, field->name);
        return STATUS_TOO_BIG;
    }

    char *raw = arena_alloc(&cursor->contents, count * width << stored->is_ucs4);
    if (!raw)
        return NO_MEMORY(error);
    TRY(read_raw(source, field, box, first, count, raw, error));
    for (size_t i = 0; i < count; i++) {
        strings[i] = (struct bytes){raw + i * width, width};
        while (strings[i].size && raw[i * width + strings[i].size - 1] == '\0')
            strings[i].size--;
    }
    return stored->is_ucs4
               ? convert_strings(source, field, raw, raw + count * width, strings, count, error)
               : STATUS_OK;
}

static enum status read_values(struct source *source, const struct field *field,
                               const struct box *box, uint64_t first, size_t count, void *values,
                               struct cursor *cursor, struct error *error)
{
    const struct stored *stored = field->detail;

    if (field->flaw)
        return BAD_DATA(error, "%s", field->flaw);
    if (stored->string_bytes)
        return read_strings(source, field, box, first, count, values, cursor, error);
    TRY(read_raw(source, field, box, first, count, values, error));
    if (stored->big_endian)
        swap_bytes(values, count, dtypes[field->type].size);
    if (stored->negates[0] || stored->negates[1])
        negate(field, first, !box || box->count[field->shape.rank - 1] > 1, values, count);
    return STATUS_OK;
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    return read_values(source, field, NULL, first, count, values, cursor, error);
}

static enum status read_box(struct source *source, const struct field *field, const struct box *box,
                            void *values, struct cursor *cursor, struct error *error)
{
    return read_values(source, field, box, box_index(&field->shape, box, 0),
                       box_count(&field->shape, box), values, cursor, error);
}

static enum status read_records(struct source *source, const struct field_buffer *members,
                                size_t member_count, const struct box *box, struct cursor *cursor,
                                struct error *error)
{
    const struct shape *records = members[0].field->records;
    const struct stored *any = members[0].field->detail;
    struct strided_part *parts = arena_alloc(&cursor->contents, member_count * sizeof *parts);

    if (!parts)
        return NO_MEMORY(error);
    for (size_t i = 0; i < member_count; i++) {
        const struct field *field = members[i].field;

        parts[i] = (struct strided_part){
            ((const struct stored *)field->detail)->offset,
            field->shape.count / records->count * dtypes[field->type].size, members[i].values};
    }
    TRY(strided_read(&(struct strided_array){input_of(source, any), records->rank, any->strides},
                     box, parts, member_count, error));
    for (size_t i = 0; i < member_count; i++) {
        size_t size = dtypes[members[i].field->type].size;

        if (((const struct stored *)members[i].field->detail)->big_endian)
            swap_bytes(parts[i].values, box_count(records, box) * parts[i].size / size, size);
    }
    return STATUS_OK;
}

static void locate(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE])
{
    const struct stored *stored = field->detail;
    uint64_t coordinates[MAX_RANK];

    (void)source;
    if (field->flaw)
        return;
    if (stored->name_place)
        stored->name_place(field, index, place);
    if (stored->decode || stored->is_in_spool)
        return;

    uint64_t byte = stored->offset + (stored->strides ? 0 : index * stored_size(field, stored));
    shape_coordinates(&field->shape, index, coordinates);
    for (int axis = 0; stored->strides && axis < field->shape.rank; axis++)
        byte += coordinates[axis] * stored->strides[axis];
    append(place, PLACE_SIZE, place[0] ? " (byte %" PRIu64 ")" : "byte %" PRIu64, byte);
}

enum status stored_open(struct input *input, struct input_source **opened, struct source **source,
                        struct error *error)
{
    static const struct source_ops ops = {
        .read_range = read_range,
        .read_box = read_box,
        .read_records = read_records,
        .locate = locate,
        .finish = input_source_finish,
        .close = input_source_close,
    };

    *opened = input_source_new(sizeof **opened, &ops, input);
    *source = (struct source *)*opened;
    return *opened ? STATUS_OK : NO_MEMORY(error);
}

static bool is_packed(const struct shape *shape, const uint64_t *strides, uint64_t size)
{
    for (int axis = shape->rank - 1; axis >= 0; size *= shape->dims[axis--])
        if (shape->dims[axis] > 1 && strides[axis] != size)
            return false;
    return true;
}

/* Fills in the box that is cheap to read. Returns false if that is a range, as in any array. */
static bool find_chunk(const struct shape *shape, const uint64_t *strides, uint64_t *chunk)
{
    bool is_reordered = false;
    uint64_t run = 1;

    for (int taken = 0, last = shape->rank; taken < shape->rank; taken++) {
        int next = -1;

        for (int axis = shape->rank - 1; axis >= 0; axis--)
            if (!chunk[axis] && (next < 0 || strides[axis] < strides[next]))
                next = axis;
        chunk[next] = max_u64(1, min_u64(shape->dims[next], TRANSPOSE_EDGE / run));
        run *= chunk[next];
        if (shape->dims[next] > 1) {
            is_reordered |= next > last;
            last = next;
        }
    }
    return is_reordered;
}

enum status stored_add(struct source *source, struct field field, const struct stored *stored,
                       struct error *error)
{
    struct stored *copy = arena_copy(&source->arena, stored, sizeof *stored);
    size_t size = stored_size(&field, stored), axes_bytes = (size_t)field.shape.rank * sizeof size;
    uint64_t chunk[MAX_RANK] = {0};
    const uint64_t *strides = stored->strides;

    if (!(field.detail = copy))
        return NO_MEMORY(error);
    copy->strides = NULL;
    field.boxed = strides && (field.records || !is_packed(&field.shape, strides, size));
    if (field.boxed && !(copy->strides = arena_copy(&source->arena, strides, axes_bytes)))
        return NO_MEMORY(error);
    if (field.boxed && find_chunk(&field.shape, strides, chunk) &&
        !(field.chunk = arena_copy(&source->arena, chunk, axes_bytes)))
        return NO_MEMORY(error);
    return source_add_field(source, &field, error);
}

static enum status copy_from_memory(const struct input *file, const struct field *field,
                                    uint64_t first, size_t count, void *values, struct error *error)
{
    const struct stored *stored = field->detail;

    (void)file;
    (void)error;
    memcpy(values, dtype_at(field->type, stored->decoder, first), count * dtypes[field->type].size);
    return STATUS_OK;
}

enum status stored_add_numbers(struct source *source, struct field field, const void *values,
                               struct error *error)
{
    const struct stored stored = {
        .decode = copy_from_memory,
        .decoder = arena_copy(&source->arena, values, field.shape.count * dtypes[field.type].size)};

    return stored.decoder ? stored_add(source, field, &stored, error) : NO_MEMORY(error);
}

enum status stored_add_string(struct source *source, struct field field, struct bytes text,
                              struct error *error)
{
    field.type = DTYPE_BYTES;
    field.shape = (struct shape){.count = 1};
    text.data = arena_copy(&source->arena, text.data, text.size);
    return text.data ? stored_add_numbers(source, field, &text, error) : NO_MEMORY(error);
}

enum status stored_add_unreadable(struct source *source, const char *name, struct error *error)
{
    struct field field = unreadable_field(name);

    field.flaw_cause = error->cause;
    field.flaw = arena_printf(&source->arena, "%s", error->message);
    return field.flaw ? stored_add(source, field, &(struct stored){0}, error) : NO_MEMORY(error);
}

enum status stored_add_packed(struct source *source, struct field bytes,
                              const struct stored *stored, const char *packing,
                              const struct shape *shape, struct error *error)
{
    const char *name = arena_printf(&source->arena, "%s@packing", bytes.name);
    char text[32 + 21 * MAX_RANK] = "";

    if (!name)
        return NO_MEMORY(error);
    append(text, sizeof text, "%s", packing);
    for (int axis = 0; axis < shape->rank; axis++)
        append(text, sizeof text, "%c%" PRIu64, axis ? 'x' : ' ', shape->dims[axis]);
    bytes.type = DTYPE_U8;
    bytes.exact = true;
    TRY(stored_add(source, bytes, stored, error));
    return stored_add_string(source, (struct field){name, "string", .is_dimension = true},
                             (struct bytes){text, strlen(text)}, error);
}
