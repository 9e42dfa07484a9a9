#include "readers/hdf5/type.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const hdf5_class_names[HDF5_CLASS_COUNT] = {
    "integer",  "float",     "time", "string",   "bitfield", "opaque",
    "compound", "reference", "enum", "sequence", "array",    "complex"};

struct builder {
    struct arena *arena;
    int depth;
    struct error *error;
};

static enum status describe(struct builder *builder, hid_t id, const struct hdf5_type **result);

static enum status require(struct builder *builder, bool is_sound)
{
    return is_sound ? STATUS_OK
                    : BAD_DATA(builder->error, "has a datatype that is damaged or unknown");
}

/* Describes a type that was just opened, and closes it. */
static enum status describe_part(struct builder *builder, hid_t id, struct hdf5_type *whole,
                                 const struct hdf5_type **part)
{
    builder->depth++;

    enum status status = describe(builder, id, part);
    builder->depth--;
    H5Tclose(id);
    if (status == STATUS_OK)
        whole->is_indirect |= (*part)->is_indirect;
    return status;
}

static enum status name_members(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    int count = H5Tget_nmembers(id);

    TRY(require(builder, count >= (type->class == HDF5_COMPOUND)));
    type->member_count = (size_t)count;
    type->members = arena_alloc(builder->arena, type->member_count * sizeof *type->members);
    if (!type->members)
        return NO_MEMORY(builder->error);
    for (unsigned i = 0; i < type->member_count; i++) {
        char *name = H5Tget_member_name(id, i);

        TRY(require(builder, name));
        type->members[i].name = arena_copy(builder->arena, name, strlen(name));
        H5free_memory(name);
        if (!type->members[i].name)
            return NO_MEMORY(builder->error);
    }
    return STATUS_OK;
}

static enum status describe_compound(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    TRY(name_members(builder, id, type));
    for (unsigned i = 0; i < type->member_count; i++) {
        struct hdf5_member *member = &type->members[i];

        member->offset = H5Tget_member_offset(id, i);
        TRY(describe_part(builder, H5Tget_member_type(id, i), type, &member->type));
        TRY(require(builder, member->offset <= type->size &&
                                 member->type->size <= type->size - member->offset));
    }
    return STATUS_OK;
}

static int by_value(const void *left, const void *right)
{
    uint64_t first = ((const struct hdf5_member *)left)->value;
    uint64_t second = ((const struct hdf5_member *)right)->value;

    return (first > second) - (first < second);
}

static enum status describe_enum(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    char stored[sizeof(uint64_t)];

    TRY(require(builder, type->base->class == HDF5_INTEGER && type->size == type->base->size &&
                             type->size <= sizeof stored));
    TRY(name_members(builder, id, type));
    for (unsigned i = 0; i < type->member_count; i++) {
        TRY(require(builder, H5Tget_member_value(id, i, stored) >= 0));
        type->members[i].value = hdf5_number_integer(&type->base->number, stored);
    }
    qsort(type->members, type->member_count, sizeof *type->members, by_value);
    return STATUS_OK;
}

static enum status describe_array(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    hsize_t lengths[H5S_MAX_RANK];
    int rank = H5Tget_array_ndims(id);

    TRY(require(builder, rank > 0 && rank <= H5S_MAX_RANK && H5Tget_array_dims2(id, lengths) >= 0));

    uint64_t *dims = arena_alloc(builder->arena, (size_t)rank * sizeof *dims);
    if (!dims)
        return NO_MEMORY(builder->error);
    for (int axis = 0; axis < rank; axis++)
        dims[axis] = lengths[axis];
    return require(builder, shape_init(&type->shape, rank, dims) && type->shape.count > 0 &&
                                type->shape.count <= type->size / type->base->size);
}

static enum status describe_reference(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    type->is_indirect = true;
    type->reference_style = H5Tequal(id, H5T_STD_REF_OBJ) > 0       ? REFERENCE_OBJECT
                            : H5Tequal(id, H5T_STD_REF_DSETREG) > 0 ? REFERENCE_REGION
                                                                    : REFERENCE_REVISED;
#if H5_VERSION_GE(1, 12, 0)
    if (type->size == sizeof(H5R_ref_t))
        return STATUS_OK;
#endif
    return require(builder, type->reference_style != REFERENCE_REVISED);
}

static enum status describe_class(struct builder *builder, hid_t id, struct hdf5_type *type)
{
    if (type->class >= HDF5_ENUM)
        TRY(describe_part(builder, H5Tget_super(id), type, &type->base));
    switch (type->class) {
    case HDF5_INTEGER:
    case HDF5_FLOAT:
    case HDF5_BITFIELD:
        return require(builder, hdf5_number_describe(id, &type->number));
    case HDF5_STRING:
        type->is_indirect = H5Tis_variable_str(id) > 0;
        type->padding = H5Tget_strpad(id);
        return require(builder, !type->is_indirect || type->size == sizeof(char *));
    case HDF5_COMPOUND:
        return describe_compound(builder, id, type);
    case HDF5_REFERENCE:
        return describe_reference(builder, id, type);
    case HDF5_ENUM:
        return describe_enum(builder, id, type);
    case HDF5_VLEN:
        type->is_indirect = true;
        return require(builder, type->size == sizeof(hvl_t));
    case HDF5_ARRAY:
        return describe_array(builder, id, type);
    case HDF5_COMPLEX:
        return require(builder, type->size == 2 * type->base->size);
    default:
        return STATUS_OK;
    }
}

static enum status describe(struct builder *builder, hid_t id, const struct hdf5_type **result)
{
    struct hdf5_type *type = arena_alloc(builder->arena, sizeof *type);
    int class = H5Tget_class(id);

    if (!type)
        return NO_MEMORY(builder->error);
    if (builder->depth > MAX_TYPE_DEPTH)
        return BAD_DATA(builder->error, "has a datatype nested deeper than the limit of %d",
                        MAX_TYPE_DEPTH);
    *result = type;
    type->size = H5Tget_size(id);
    TRY(require(builder, class >= 0 && class < HDF5_CLASS_COUNT && type->size > 0));
    type->class = (enum hdf5_class) class;
    return describe_class(builder, id, type);
}

enum status hdf5_type_describe(hid_t id, struct arena *arena, const struct hdf5_type **type,
                               struct error *error)
{
    return describe(&(struct builder){arena, 0, error}, id, type);
}

const char *hdf5_type_label(const struct hdf5_type *type, uint64_t value)
{
    const struct hdf5_member key = {.value = value};
    const struct hdf5_member *found =
        bsearch(&key, type->members, type->member_count, sizeof key, by_value);

    return found ? found->name : NULL;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct hdf5_member *)left)->name,
                  ((const struct hdf5_member *)right)->name);
}

static bool put_outline(FILE *out, const struct hdf5_type *type, struct arena *scratch)
{
    size_t count = type->member_count;
    struct hdf5_member *sorted = arena_copy(scratch, type->members, count * sizeof *sorted);
    char shape[SHAPE_TEXT_SIZE];

    if (!sorted)
        return false;
    fputs(hdf5_class_names[type->class], out);
    if (type->class == HDF5_ARRAY) {
        shape_format(&type->shape, shape);
        fprintf(out, " %s", shape);
    }
    if (type->class == HDF5_ARRAY || type->class == HDF5_VLEN) {
        fputs(" of ", out);
        return put_outline(out, type->base, scratch);
    }
    qsort(sorted, count, sizeof *sorted, by_name);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s%s", i ? ", " : " {", sorted[i].name, sorted[i].type ? ": " : "");
        if (sorted[i].type && !put_outline(out, sorted[i].type, scratch))
            return false;
    }
    fputs(count ? "}" : "", out);
    return true;
}

char *hdf5_type_outline(const struct hdf5_type *type, struct arena *arena)
{
    struct arena scratch = {0};
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (!out)
        return NULL;

    bool written = put_outline(out, type, &scratch);
    char *copy = fclose(out) == 0 && written ? arena_copy(arena, text, size) : NULL;
    arena_clear(&scratch);
    free(text);
    return copy;
}
