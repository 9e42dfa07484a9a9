/* Flattens a datatype into leaves, each of which becomes a field. */
#include "readers/hdf5/type.h"

#include <string.h>

struct flattening {
    const struct hdf5_type *record;
    bool like_h5py;
    struct hdf5_step steps[MAX_TYPE_DEPTH];
    struct hdf5_leaf **end;
    struct arena *arena;
    struct error *error;
};

char *hdf5_join_name(struct arena *arena, const char *stem, char separator, const char *name,
                     bool escapes_dots)
{
    const char *special = escapes_dots ? "\\@." : "\\@";
    size_t size = strlen(stem) + 2;

    for (const char *at = name; *at; at++)
        size += strchr(special, *at) ? 2 : 1;

    char *joined = arena_alloc(arena, size);
    if (!joined)
        return NULL;

    char *end = stpcpy(joined, stem);
    for (*end++ = separator; *name; *end++ = *name++)
        if (strchr(special, *name))
            *end++ = '\\';
    return joined;
}

static bool is_dense(const struct hdf5_leaf *leaf, size_t record_size)
{
    size_t size = leaf->type->size;

    if (leaf->type->class > HDF5_FLOAT || !leaf->type->number.is_plain)
        return false;
    for (int at = leaf->step_count - 1; at >= 0; at--) {
        if (leaf->steps[at].stride != (ptrdiff_t)size)
            return false;
        size *= leaf->steps[at].count;
    }
    return size == record_size;
}

static enum status add_leaf(struct flattening *flattening, struct hdf5_leaf leaf)
{
    leaf.steps = arena_copy(flattening->arena, flattening->steps,
                            (size_t)leaf.step_count * sizeof *leaf.steps);
    if (!leaf.steps)
        return NO_MEMORY(flattening->error);
    leaf.value_count = 1;
    while (leaf.axis_count < leaf.step_count && leaf.steps[leaf.axis_count].count)
        leaf.value_count *= leaf.steps[leaf.axis_count++].count;
    leaf.is_complex &= leaf.axis_count == leaf.step_count;
    leaf.is_dense = is_dense(&leaf, flattening->record->size);
    *flattening->end = arena_copy(flattening->arena, &leaf, sizeof leaf);
    if (!*flattening->end)
        return NO_MEMORY(flattening->error);
    flattening->end = &(*flattening->end)->next;
    return STATUS_OK;
}

static enum status add_step(struct flattening *flattening, struct hdf5_leaf *leaf, uint64_t count,
                            ptrdiff_t stride)
{
    if (leaf->step_count == MAX_TYPE_DEPTH)
        return BAD_DATA(flattening->error, "has more nested axes than the limit of %d",
                        MAX_TYPE_DEPTH);
    flattening->steps[leaf->step_count++] = (struct hdf5_step){leaf->offset, count, stride};
    leaf->offset = 0;
    return STATUS_OK;
}

/* How h5py stores a complex number: a compound of two like floats, "r" and "i". */
static const struct hdf5_member *real_part(const struct hdf5_type *type)
{
    if (type->member_count != 2)
        return NULL;

    size_t at = strcmp(type->members[0].name, "r") != 0;
    const struct hdf5_member *real = &type->members[at], *imaginary = &type->members[1 - at];
    const struct hdf5_number *first = &real->type->number, *second = &imaginary->type->number;
    bool is_pair = strcmp(real->name, "r") == 0 && strcmp(imaginary->name, "i") == 0 &&
                   real->type->class == HDF5_FLOAT && first->is_plain && second->is_plain &&
                   first->dtype == second->dtype && first->big_endian == second->big_endian;

    return is_pair ? real : NULL;
}

/* How h5py stores a boolean. */
static bool is_boolean(const struct hdf5_type *type)
{
    const struct hdf5_member *labels = type->members;

    return type->class == HDF5_ENUM && type->member_count == 2 && labels[1].value == 1 &&
           strcmp(labels[0].name, "FALSE") == 0 && strcmp(labels[1].name, "TRUE") == 0;
}

static enum status flatten(struct flattening *flattening, struct hdf5_leaf leaf);

static enum status flatten_compound(struct flattening *flattening, struct hdf5_leaf leaf)
{
    const struct hdf5_member *members = leaf.type->members;
    const struct hdf5_member *real = flattening->like_h5py ? real_part(leaf.type) : NULL;

    if (real) {
        size_t imaginary_offset = members[real == members].offset;

        leaf.offset += real->offset;
        leaf.type = real->type;
        leaf.is_complex = true;
        TRY(add_step(flattening, &leaf, 2, (ptrdiff_t)imaginary_offset - (ptrdiff_t)real->offset));
        return add_leaf(flattening, leaf);
    }
    for (size_t i = 0; i < leaf.type->member_count; i++) {
        struct hdf5_leaf part = leaf;

        part.type = members[i].type;
        part.offset += members[i].offset;
        part.suffix = hdf5_join_name(flattening->arena, leaf.suffix, '.', members[i].name, true);
        if (!part.suffix)
            return NO_MEMORY(flattening->error);
        TRY(flatten(flattening, part));
    }
    return STATUS_OK;
}

static enum status flatten(struct flattening *flattening, struct hdf5_leaf leaf)
{
    const struct hdf5_type *type = leaf.type;

    if (type->class == HDF5_COMPOUND)
        return flatten_compound(flattening, leaf);
    leaf.is_boolean = flattening->like_h5py && is_boolean(type);
    if (leaf.is_boolean)
        leaf.type = type->base;
    if (type->class < HDF5_VLEN)
        return add_leaf(flattening, leaf);
    if (type->class == HDF5_ARRAY) {
        uint64_t stride = type->shape.count * type->base->size;

        for (int axis = 0; axis < type->shape.rank; axis++) {
            stride /= type->shape.dims[axis];
            TRY(add_step(flattening, &leaf, type->shape.dims[axis], (ptrdiff_t)stride));
        }
    } else {
        leaf.is_complex = type->class == HDF5_COMPLEX;
        TRY(add_step(flattening, &leaf, leaf.is_complex ? 2 : 0, (ptrdiff_t)type->base->size));
    }
    leaf.type = type->base;
    return flatten(flattening, leaf);
}

enum status hdf5_leaves(const struct hdf5_type *type, bool like_h5py, struct arena *arena,
                        struct hdf5_leaf **first, struct error *error)
{
    struct flattening flattening = {type, like_h5py, .end = first, .arena = arena, .error = error};

    return flatten(&flattening, (struct hdf5_leaf){.suffix = "", .type = type});
}
