#include "readers/hdf5/walk.h"

#include <stdio.h>
#include <stdlib.h>

#include "compare/scan/survey.h"

/* A larger record is a chunk of its own, or each tile would read it again. */
enum {
    LARGE_RECORD_BYTES = 64 << 10
};

static enum status add(struct source *source, struct field *field, const struct hdf5_node *node,
                       const struct hdf5_leaf *leaf, struct error *error)
{
    struct hdf5_detail *detail = arena_alloc(&source->arena, sizeof *detail);

    if (!detail)
        return NO_MEMORY(error);
    *detail = (struct hdf5_detail){node, leaf};
    field->detail = detail;
    field->boxed = true;
    return source_add_field(source, field, error);
}

static enum status find_chunk(struct source *source, const struct hdf5_form *form,
                              const struct hdf5_leaf *leaf, struct field *field,
                              struct error *error)
{
    bool is_large = form->type->size > LARGE_RECORD_BYTES &&
                    !(leaf->is_dense && form->route == ROUTE_CONTIGUOUS);
    uint64_t chunk[MAX_RANK];

    field->chunk = form->chunk;
    if (leaf->axis_count == 0 || !(form->chunk || is_large))
        return STATUS_OK;
    for (int axis = 0; axis < field->shape.rank; axis++)
        chunk[axis] = axis >= form->shape.rank ? field->shape.dims[axis]
                      : form->chunk            ? form->chunk[axis]
                                               : 1;
    field->chunk = arena_copy(&source->arena, chunk, (size_t)field->shape.rank * sizeof *chunk);
    return field->chunk ? STATUS_OK : NO_MEMORY(error);
}

static enum status add_leaf(struct source *source, const struct hdf5_node *node,
                            const struct hdf5_leaf *leaf, struct field field, struct error *error)
{
    const struct shape *records = &node->form->shape;
    bool is_null = records->rank == 0 && records->count == 0;
    uint64_t dims[MAX_RANK];

    field.shape = (struct shape){records->rank, dims, records->count};
    for (int axis = 0; axis < records->rank; axis++)
        dims[axis] = records->dims[axis];
    for (int axis = 0; axis < leaf->axis_count && !is_null; axis++) {
        dims[field.shape.rank++] = leaf->steps[axis].count;
        field.shape.count *= leaf->steps[axis].count;
    }
    field.is_complex = leaf->is_complex && !is_null;
    field.type = leaf->type->class <= HDF5_FLOAT ? leaf->type->number.dtype : DTYPE_BYTES;
    field.kind = field.type == DTYPE_BYTES ? hdf5_class_names[leaf->type->class] : NULL;
    if (leaf->axis_count < leaf->step_count) {
        field.item_type = field.type;
        field.type = DTYPE_SEQUENCE;
    }
    TRY(find_chunk(source, node->form, leaf, &field, error));
    return add(source, &field, node, leaf, error);
}

static enum status add_leaves(struct source *source, struct hdf5_node *node, const char *name,
                              const char *flaw, struct error *error)
{
    /* This tells the member b of "a" from a dataset called "a.b". */
    struct field compound = {name, "compound", .type = DTYPE_BYTES, .is_container = true};

    if (node->form->leaves->suffix[0])
        TRY(add(source, &compound, node, NULL, error));
    node->first_field = (uint32_t)source->field_count;
    for (const struct hdf5_leaf *leaf = node->form->leaves; leaf; leaf = leaf->next) {
        char *full_name;

        if (asprintf(&full_name, "%s%s", name, leaf->suffix) < 0)
            return NO_MEMORY(error);

        enum status status =
            add_leaf(source, node, leaf, (struct field){.name = full_name, .flaw = flaw}, error);
        free(full_name);
        TRY(status);
    }
    return STATUS_OK;
}

enum status hdf5_add_fields(struct source *source, struct hdf5_node *node, const char *name,
                            const char *flaw, struct error *error)
{
    static const char *const kinds[] = {
        [NODE_GROUP] = "group",
        [NODE_NAMED_TYPE] = "named type",
        [NODE_SOFT_LINK] = "soft link",
        [NODE_EXTERNAL_LINK] = "external link",
        [NODE_USER_LINK] = "user-defined link",
    };
    struct field field = {.name = name, .flaw = flaw, .type = DTYPE_BYTES, .is_container = !flaw};

    if (node->form)
        return add_leaves(source, node, name, flaw, error);
    field.kind = flaw                                     ? "unreadable"
                 : node->kind == NODE_GROUP && node->text ? "hard link"
                                                          : kinds[node->kind];
    field.shape.count = flaw || node->text;
    node->first_field = (uint32_t)source->field_count;
    return add(source, &field, node, NULL, error);
}

enum status hdf5_settle_wide_fields(struct source *source, struct error *error)
{
    const struct engine engine = {.threads = 1};

    for (size_t i = 0; i < source->field_count; i++) {
        struct field *field = &source->fields[i];
        const struct hdf5_leaf *leaf = ((const struct hdf5_detail *)field->detail)->leaf;
        struct error ignored; /* Damage shows again when the field is compared. */

        if (!leaf || leaf->type->class > HDF5_FLOAT || !leaf->type->number.is_wide ||
            survey_readable((struct view){source, field}, &engine, &ignored) == STATUS_OK)
            continue;

        /* Bit patterns mean the same only in the same layout. */
        const struct hdf5_number *number = &leaf->type->number;
        *(field->type == DTYPE_SEQUENCE ? &field->item_type : &field->type) = DTYPE_BYTES;
        field->kind =
            leaf->type->class == HDF5_FLOAT
                ? arena_printf(&source->arena, "f%zu (e%zum%zu, bias %ld)", number->value.count,
                               number->exponent.count, number->fraction.count, number->bias)
                : arena_printf(&source->arena, "%c%zu", number->is_signed ? 'i' : 'u',
                               number->value.count);
        if (!field->kind)
            return NO_MEMORY(error);
    }
    return STATUS_OK;
}
