/* Finds records by the cheapest route, and picks the wanted leaves out of them. */
#include "readers/hdf5/read.h"

#include <string.h>

#include "compare/simd/simd.h"
#include "readers/hdf5/library.h"

enum {
    PIECE_BYTES = 256 << 10,  /* Records pass through a buffer that stays in the L2 cache. */
    CONTENTS_BYTES = 4 << 20, /* The budget for the strings and sequences of one read. */
    STEP_BYTES = 32 << 10,    /* Members are picked from this many at a time, in the L1 cache. */
    MIN_STEP_RECORDS = 64,
};

struct reading {
    const struct hdf5_form *form;
    const struct field_buffer *members;
    size_t member_count;
    struct hdf5_access *access;
    const struct box *box;
    /* For a box whose further axes choose among the values inside each record: how many. Else 0. */
    uint64_t chosen_values;
    struct hdf5_decoding decoding; /* Set to one member at a time. */
    size_t value_size;
};

static const struct hdf5_detail *detail_of(const struct field *field)
{
    return field->detail;
}

/* The type in which a field's values are decoded, which is its own unless it is packed. */
static enum dtype stored_type(const struct field *field)
{
    const struct netcdf_variable *variable = detail_of(field)->node->variable;

    return variable && variable->is_packed ? variable->stored : field->type;
}

static enum status decode_axes(struct reading *reading, int axis, const char *from, char **values)
{
    const struct hdf5_leaf *leaf = reading->decoding.leaf;
    const struct hdf5_step *step = &leaf->steps[axis];
    int box_axis = reading->form->shape.rank + axis;
    uint64_t start = reading->chosen_values ? reading->box->start[box_axis] : 0;
    uint64_t count = reading->chosen_values ? reading->box->count[box_axis] : step->count;

    from += (ptrdiff_t)step->offset + (ptrdiff_t)start * step->stride;
    if (axis + 1 == leaf->axis_count) {
        TRY(hdf5_decode(&reading->decoding, from, step->stride, count, *values));
        *values += count * reading->value_size;
        return STATUS_OK;
    }
    for (uint64_t at = 0; at < count; at++)
        TRY(decode_axes(reading, axis + 1, from + (ptrdiff_t)at * step->stride, values));
    return STATUS_OK;
}

static enum status decode_member(struct reading *reading, const struct field_buffer *member,
                                 const char *records, uint64_t count, uint64_t position)
{
    const struct hdf5_leaf *leaf = detail_of(member->field)->leaf;
    size_t record_size = reading->form->type->size;
    size_t size = dtypes[stored_type(member->field)].size;
    uint64_t per_record = reading->chosen_values ? reading->chosen_values : leaf->value_count;
    char *values = (char *)member->values + position * per_record * size;

    reading->decoding.leaf = leaf;
    reading->decoding.type = field_leaf_type(member->field);
    reading->value_size = size;
    if (leaf->axis_count == 0)
        return hdf5_decode(&reading->decoding, records, (ptrdiff_t)record_size, count, values);
    if (leaf->is_dense && per_record == leaf->value_count)
        return hdf5_decode(&reading->decoding, records, (ptrdiff_t)size, count * per_record,
                           values);
    for (uint64_t at = 0; at < count; at++)
        TRY(decode_axes(reading, 0, records + at * record_size, &values));
    return STATUS_OK;
}

/*
 * Copies several members at once if they fill a vector and need no decoding. Returns how many.
 * The library's route stays plain, as the one that the others are tested against.
 */
static size_t split_members(const struct reading *reading, size_t first, const char *records,
                            uint64_t count, uint64_t position)
{
    const struct field_buffer *members = &reading->members[first];
    const struct hdf5_leaf *start = detail_of(members->field)->leaf;
    size_t size = start->type->size, width = size == 4 ? VECTOR_BYTES / 4 : VECTOR_BYTES / 8;
    char *values[VECTOR_BYTES / 4];

    if ((size != 4 && size != 8) || first + width > reading->member_count ||
        reading->form->route == ROUTE_LIBRARY)
        return 0;
    for (size_t i = 0; i < width; i++) {
        const struct hdf5_leaf *leaf = detail_of(members[i].field)->leaf;
        const struct hdf5_type *type = leaf->type;

        if (leaf->step_count || leaf->offset != start->offset + i * size || type->size != size ||
            type->class > HDF5_FLOAT || !type->number.is_plain || type->number.big_endian)
            return 0;
        values[i] = (char *)members[i].values + position * size;
    }
    hdf5_split_members(records + start->offset, reading->form->type->size, count, size, values);
    return width;
}

/* Decodes `count` records in a row, which are those from number `position` on in the box. */
static enum status decode_records(struct reading *reading, const char *records, uint64_t count,
                                  uint64_t position)
{
    size_t record_size = reading->form->type->size;
    uint64_t step =
        reading->member_count > 1 ? max_u64(MIN_STEP_RECORDS, STEP_BYTES / record_size) : count;

    for (uint64_t done = 0; done < count; done += step, records += step * record_size) {
        step = min_u64(step, count - done);
        for (size_t i = 0, taken; i < reading->member_count; i += taken ? taken : 1)
            if (!(taken = split_members(reading, i, records, step, position + done)))
                TRY(decode_member(reading, &reading->members[i], records, step, position + done));
    }
    return STATUS_OK;
}

static void place_within(int rank, const struct box *part, const struct box *whole,
                         struct box *result)
{
    for (int axis = 0; axis < rank; axis++) {
        result->start[axis] = part->start[axis] - whole->start[axis];
        result->count[axis] = part->count[axis];
    }
}

/* Decodes the records of `part` from a buffer that holds those of `held`. */
static enum status decode_part(struct reading *reading, const char *records, const struct box *held,
                               const struct box *part)
{
    int rank = reading->form->shape.rank;
    const struct shape held_shape = {rank, held->count}, wanted_shape = {rank, reading->box->count};
    struct box from, to;

    place_within(rank, part, held, &from);
    place_within(rank, part, reading->box, &to);

    uint64_t count = box_count(&held_shape, &from);
    uint64_t run = min_u64(box_run_length(&held_shape, &from), box_run_length(&wanted_shape, &to));
    for (uint64_t done = 0; done < count; done += run)
        TRY(decode_records(
            reading, records + box_index(&held_shape, &from, done) * reading->form->type->size, run,
            box_index(&wanted_shape, &to, done)));
    return STATUS_OK;
}

static enum status read_runs(const struct hdf5_access *access, const struct shape *shape,
                             const struct box *box, size_t size, char *buffer, struct error *error)
{
    uint64_t count = box_count(shape, box), run = box_run_length(shape, box);

    for (uint64_t done = 0; done < count; done += run)
        TRY(input_read(&access->input,
                       access->node->byte_offset + box_index(shape, box, done) * size,
                       buffer + done * size, run * size, error));
    return STATUS_OK;
}

static enum status read_piece(struct reading *reading, const struct box *piece)
{
    struct hdf5_access *access = reading->access;
    const struct hdf5_form *form = reading->form;
    uint64_t count = box_count(&form->shape, piece);
    uint64_t lone_record =
        count == 1 && !form->type->is_indirect ? box_index(&form->shape, piece, 0) + 1 : 0;

    /* A huge array comes in many batches, but can only be read whole. */
    if (lone_record && lone_record == access->lone_record)
        return decode_part(reading, access->records.bytes, piece, piece);
    access->lone_record = 0;
    if (!hdf5_buffer_reserve(&access->records, count * form->type->size))
        return NO_MEMORY(reading->decoding.error);
    TRY(form->route == ROUTE_CONTIGUOUS ? read_runs(access, &form->shape, piece, form->type->size,
                                                    access->records.bytes, reading->decoding.error)
                                        : hdf5_access_read(access, piece, &reading->decoding));
    access->lone_record = lone_record;

    enum status status = decode_part(reading, access->records.bytes, piece, piece);
    if (form->type->is_indirect)
        hdf5_access_discard(access, piece);
    return status;
}

static enum status read_in_pieces(struct reading *reading, const struct box *part)
{
    const struct hdf5_form *form = reading->form;
    const struct shape shape = {form->shape.rank, part->count, box_count(&form->shape, part)};
    uint64_t most = max_u64(1, PIECE_BYTES / form->type->size);
    enum status status = STATUS_OK;
    struct box piece;

    /* Holding it throughout keeps other threads from pushing the chunk out of HDF5's cache. */
    if (form->route != ROUTE_CONTIGUOUS)
        hdf5_lock();
    for (uint64_t done = 0; status == STATUS_OK && done < shape.count;
         done += box_count(&shape, &piece)) {
        shape_leading_box(&shape, done, min_u64(most, shape.count - done), &piece);
        for (int axis = 0; axis < shape.rank; axis++)
            piece.start[axis] += part->start[axis];
        status = read_piece(reading, &piece);
    }
    if (form->route != ROUTE_CONTIGUOUS)
        hdf5_unlock();
    return status;
}

static enum status read_from_chunk(struct reading *reading, const struct box *chunk)
{
    const struct hdf5_form *form = reading->form;
    const struct box *box = reading->box;
    const char *records = NULL;
    bool is_partial = false;
    struct box part;

    for (int axis = 0; axis < form->shape.rank; axis++) {
        uint64_t end = min_u64(chunk->start[axis] + chunk->count[axis], form->shape.dims[axis]);

        part.start[axis] = max_u64(chunk->start[axis], box->start[axis]);
        part.count[axis] = min_u64(end, box->start[axis] + box->count[axis]) - part.start[axis];
        is_partial |= part.count[axis] < end - chunk->start[axis];
    }
    /* For a sliver of an unfiltered chunk, H5Dread copies far less. */
    if (form->route == ROUTE_CHUNKS &&
        (form->is_filtered || 8 * box_count(&form->shape, &part) >= box_count(&form->shape, chunk)))
        records = hdf5_chunks_load(&reading->access->chunks, reading->access->dataset, form,
                                   chunk->start, is_partial);
    return records ? decode_part(reading, records, chunk, &part) : read_in_pieces(reading, &part);
}

/* One at a time even for H5Dread, which needs kilobytes for each chunk that a selection touches. */
static enum status read_chunks(struct reading *reading, int axis, struct box *chunk)
{
    if (axis == reading->form->shape.rank)
        return read_from_chunk(reading, chunk);

    uint64_t length = reading->form->chunk[axis], start = reading->box->start[axis];
    chunk->count[axis] = length;
    for (uint64_t at = start - start % length; at < start + reading->box->count[axis];
         at += length) {
        chunk->start[axis] = at;
        TRY(read_chunks(reading, axis + 1, chunk));
    }
    return STATUS_OK;
}

static enum status decode_from_whole(struct reading *reading, const char *records)
{
    const struct shape *shape = &reading->form->shape;
    struct box whole;

    for (int axis = 0; axis < shape->rank; axis++) {
        whole.start[axis] = 0;
        whole.count[axis] = shape->dims[axis];
    }
    return decode_part(reading, records, &whole, reading->box);
}

static enum status read_attribute(struct reading *reading)
{
    hdf5_lock();

    enum status status = decode_from_whole(reading, reading->access->records.bytes);
    hdf5_unlock();
    return status;
}

static enum status read_members(struct source *source, struct reading *reading,
                                struct cursor *cursor, struct error *error)
{
    const struct field *field = reading->members->field;
    const struct hdf5_node *node = detail_of(field)->node;
    const struct hdf5_leaf *leaf = detail_of(field)->leaf;
    const struct hdf5_form *form = reading->form = node->form;
    uint64_t records = box_count(&form->shape, reading->box);
    struct box chunk;

    reading->decoding =
        (struct hdf5_decoding){.file = node->place.file,
                               .contents = &cursor->contents,
                               .budget = records == 1 ? MAX_VALUE_BYTES : CONTENTS_BYTES,
                               .error = error};
    if (node->records)
        return decode_from_whole(reading, node->records);
    TRY(hdf5_access_get((struct hdf5_source *)source, node, cursor, &reading->access, error));
    if (node->kind == NODE_ATTRIBUTE)
        return read_attribute(reading);
    if (form->chunk)
        return read_chunks(reading, 0, &chunk);
    if (form->route != ROUTE_CONTIGUOUS || !leaf->is_dense || !reading->chosen_values)
        return read_in_pieces(reading, reading->box);

    size_t size = leaf->type->size;
    TRY(read_runs(reading->access, &field->shape, reading->box, size, reading->members->values,
                  error));
    if (leaf->type->number.big_endian)
        swap_bytes(reading->members->values, records * reading->chosen_values, size);
    return STATUS_OK;
}

/* Gives the message of a failed read its subject. */
static enum status explain(const struct source *source, const struct field *field, const char *name,
                           enum status status, struct error *error)
{
    if (status == STATUS_BAD_DATA && field->flaw)
        return FAULT(error, field->flaw_cause, "%s", field->flaw);
    if (status == STATUS_OK || status == STATUS_TROUBLE)
        return status;

    /* Messages about the file as a whole begin with its path already. */
    const char *path = detail_of(field)->node->place.file->input.path;
    if (strncmp(error->message, path, strlen(path)) != 0 || error->message[strlen(path)] != ':')
        error_set(error, error->cause, "%s: \"%s\" %s", source->path, name, error->message);
    return status;
}

enum status hdf5_read_box(struct source *source, const struct field *field, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error)
{
    const struct hdf5_node *node = detail_of(field)->node;

    if (!detail_of(field)->leaf) {
        if (field->flaw)
            return FAULT(error, field->flaw_cause, "%s", field->flaw);
        *(struct bytes *)values = (struct bytes){node->text, strlen(node->text)};
        return STATUS_OK;
    }

    uint64_t count = box_count(&field->shape, box);
    struct reading reading = {.members = &(struct field_buffer){field, values},
                              .member_count = 1,
                              .box = box,
                              .chosen_values = count / box_count(&node->form->shape, box)};
    TRY(explain(source, field, field->name, read_members(source, &reading, cursor, error), error));
    if (node->variable && node->variable->is_packed)
        netcdf_unpack(node->variable, values, count);
    return STATUS_OK;
}

enum status hdf5_read_records(struct source *source, const struct field_buffer *members,
                              size_t member_count, const struct box *box, struct cursor *cursor,
                              struct error *error)
{
    struct reading reading = {.members = members, .member_count = member_count, .box = box};

    return explain(source, members->field, detail_of(members->field)->node->field_name,
                   read_members(source, &reading, cursor, error), error);
}
