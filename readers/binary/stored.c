#include "readers/binary/stored.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compare/simd/simd.h"

enum {
    GATHER_BYTES = 32 << 10,
    TRANSPOSE_EDGE = 512, /* Both orders then read runs of this many values. */
};

static uint64_t byte_of(const struct field *field, uint64_t position)
{
    const struct stored *stored = field->detail;
    size_t size = dtypes[field->type].size;

    if (!stored->record_bytes)
        return stored->offset + position * size;
    return stored->offset + position / stored->run * stored->record_bytes +
           position % stored->run * size;
}

static enum status gather(const struct input *file, const struct field *field, uint64_t first,
                          size_t count, char *values, struct error *error)
{
    const struct stored *stored = field->detail;
    size_t size = dtypes[field->type].size;
    uint64_t end = byte_of(field, first + count - 1) + size, window_start = 0, window_end = 0;
    char window[GATHER_BYTES];

    for (size_t done = 0; done < count;) {
        uint64_t at = byte_of(field, first + done);
        size_t length = min_u64(count - done, stored->run - (first + done) % stored->run);

        length = min_u64(length, sizeof window / size);
        if (at + length * size > window_end) {
            window_start = at;
            window_end = min_u64(at + sizeof window, end);
            TRY(input_read(file, at, window, window_end - at, error));
        }
        memcpy(values + done * size, window + (at - window_start), length * size);
        done += length;
    }
    return STATUS_OK;
}

/* `first` counts values in the order that the file has them. */
static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    const struct input *file = &((struct input_source *)source)->file;
    const struct stored *stored = field->detail;
    size_t size = dtypes[field->type].size;

    (void)cursor;
    if (stored->decode)
        TRY(stored->decode(file, field, first, count, values, error));
    else if (stored->record_bytes)
        TRY(gather(file, field, first, count, values, error));
    else
        TRY(input_read(file, byte_of(field, first), values, count * size, error));
    if (stored->big_endian)
        swap_bytes(values, count, size);
    return STATUS_OK;
}

/* The axis of a column-major file that is the field's `axis`. */
static int file_axis(const struct field *field, int axis)
{
    int reversed = field->shape.rank - field->is_complex;

    return axis < reversed ? reversed - 1 - axis : axis;
}

static void copy_strided(char *to, const char *from, size_t count, size_t stride, size_t size)
{
    for (size_t at = 0; at < count; at++) {
        if (size == 4) /* A constant size compiles to one move. */
            memcpy(to + at * 4, from + at * stride * 4, 4);
        else if (size == 8)
            memcpy(to + at * 8, from + at * stride * 8, 8);
        else
            memcpy(to + at * size, from + at * stride * size, size);
    }
}

static void transpose(const struct field *field, const struct box *box, const char *columns,
                      char *rows)
{
    const struct shape counts = {field->shape.rank, box->count, box_count(&field->shape, box)};
    size_t size = dtypes[field->type].size;
    int last = counts.rank - 1;
    uint64_t strides[MAX_RANK] = {0}, coordinates[MAX_RANK], stride = 1;

    for (int axis = last; axis >= 0; axis--) {
        strides[file_axis(field, axis)] = stride;
        stride *= box->count[file_axis(field, axis)];
    }
    for (uint64_t done = 0; done < counts.count; done += box->count[last]) {
        uint64_t from = 0;

        shape_coordinates(&counts, done, coordinates);
        for (int axis = 0; axis < last; axis++)
            from += coordinates[axis] * strides[axis];
        copy_strided(rows + done * size, columns + from * size, box->count[last], strides[last],
                     size);
    }
}

static enum status read_column_major(struct source *source, const struct field *field,
                                     const struct box *box, void *values, struct cursor *cursor,
                                     struct error *error)
{
    uint64_t dims[MAX_RANK];
    const struct shape shape = {field->shape.rank, dims, field->shape.count};
    struct box in_file;

    for (int axis = 0; axis < shape.rank; axis++) {
        dims[file_axis(field, axis)] = field->shape.dims[axis];
        in_file.start[file_axis(field, axis)] = box->start[axis];
        in_file.count[file_axis(field, axis)] = box->count[axis];
    }

    uint64_t count = box_count(&shape, &in_file), run = box_run_length(&shape, &in_file);
    size_t size = dtypes[field->type].size;
    char *columns = malloc(count * size);
    enum status status = columns ? STATUS_OK : NO_MEMORY(error);

    for (uint64_t done = 0; status == STATUS_OK && done < count; done += run)
        status = read_range(source, field, box_index(&shape, &in_file, done), run,
                            columns + done * size, cursor, error);
    if (status == STATUS_OK)
        transpose(field, box, columns, values);
    free(columns);
    return status;
}

static void locate(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE])
{
    const struct stored *stored = field->detail;
    uint64_t position = index, coordinates[MAX_RANK];

    (void)source;
    if (stored->name_place)
        stored->name_place(field, index, place);
    if (stored->decode)
        return;
    if (field->boxed) {
        shape_coordinates(&field->shape, index, coordinates);
        position = 0;
        for (int axis = 0; axis < field->shape.rank; axis++)
            position = position * field->shape.dims[file_axis(field, axis)] +
                       coordinates[file_axis(field, axis)];
    }
    append(place, PLACE_SIZE, place[0] ? " (byte %" PRIu64 ")" : "byte %" PRIu64,
           byte_of(field, position));
}

const struct source_ops stored_ops = {
    .read_range = read_range,
    .read_box = read_column_major,
    .locate = locate,
    .finish = input_source_finish,
    .close = input_source_close,
};

enum status stored_add(struct source *source, struct field field, const struct stored *stored,
                       struct error *error)
{
    field.detail = arena_copy(&source->arena, stored, sizeof *stored);
    if (!field.detail)
        return NO_MEMORY(error);
    field.boxed = stored->column_major && field.shape.rank - field.is_complex > 1;
    if (field.boxed) {
        uint64_t *chunk = arena_alloc(&source->arena, MAX_RANK * sizeof *chunk), run = 1;

        if (!chunk)
            return NO_MEMORY(error);
        for (int axis = 0; axis < field.shape.rank; axis++) {
            chunk[axis] = max_u64(1, min_u64(field.shape.dims[axis], TRANSPOSE_EDGE / run));
            run *= chunk[axis];
        }
        if (field.is_complex)
            chunk[field.shape.rank - 1] = 2;
        field.chunk = chunk;
    }
    return source_add_field(source, &field, error);
}
