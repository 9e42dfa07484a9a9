/* Turns nodes into fields: one for each leaf of a dataset or attribute, and one for anything else.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compare/model/value.h"
#include "compare/scan/survey.h"
#include "readers/hdf5/walk.h"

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
    field->flaw_cause = node->flaw_cause;
    field->is_derived = node->role == ATTRIBUTE_DERIVED;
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

/* What the leaf is in HDF5's fill value. An array's first item stands for all of them. */
static long double stored_fill(const struct hdf5_node *node, const struct hdf5_leaf *leaf,
                               const char *record)
{
    const char *from = record + leaf->offset;
    long double stored; /* Any type fits. */

    for (int at = 0; at < leaf->step_count; at++)
        from += leaf->steps[at].offset;
    if (!hdf5_number_decode(&leaf->type->number, from, 0, 1, &stored))
        return 0;
    return node->variable && node->form->type == leaf->type
               ? netcdf_value(node->variable, &stored)
               : value_load(leaf->type->number.dtype, &stored);
}

/* Zero, NaN and infinity never add to a peak, so they need not be listed. */
static void list_fill(struct field *field, long double *fills, long double fill)
{
    if (fill != 0 && isfinite(fill) && !field_is_fill(field, fill))
        fills[field->fill_count++] = fill;
}

static enum status find_fills(struct source *source, const struct hdf5_node *node,
                              const struct hdf5_leaf *leaf, struct field *field,
                              struct error *error)
{
    const struct netcdf_variable *variable = node->variable;
    const struct hdf5_fill *of_sources = node->parts ? node->parts->source_fills : NULL;
    size_t declared = variable && !variable->is_packed ? variable->missing_count : 0;
    size_t most = declared + (node->form->fill != NULL);

    for (const struct hdf5_fill *fill = of_sources; fill; fill = fill->next)
        most++;
    if (most == 0)
        return STATUS_OK;

    long double *fills = arena_alloc(&source->arena, most * sizeof *fills);
    if (!fills)
        return NO_MEMORY(error);
    field->fills = fills;
    field->fill_count = 0;
    for (size_t i = 0; i < declared; i++)
        list_fill(field, fills, variable->missing[i]);
    if (node->form->fill)
        list_fill(field, fills, stored_fill(node, leaf, node->form->fill));
    for (const struct hdf5_fill *fill = of_sources; fill; fill = fill->next)
        list_fill(field, fills, stored_fill(node, leaf, fill->record));
    return STATUS_OK;
}

static enum status add_leaf(struct source *source, const struct hdf5_node *node,
                            const struct hdf5_leaf *leaf, struct field field, struct error *error)
{
    const struct netcdf_variable *variable = node->variable;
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
    if (variable && node->form->type->class <= HDF5_FLOAT)
        field.type = variable->is_packed ? variable->unpacked : variable->stored;
    field.exact =
        leaf->is_boolean || node->role == ATTRIBUTE_EXACT || (variable && variable->is_unclear);
    field.is_container = node->role == ATTRIBUTE_STRUCTURE || node->role == ATTRIBUTE_DERIVED;
    if (field.type != DTYPE_BYTES)
        TRY(find_fills(source, node, leaf, &field, error));
    field.kind = field.type == DTYPE_BYTES ? hdf5_class_names[leaf->type->class] : NULL;
    if (leaf->axis_count < leaf->step_count) {
        field.item_type = field.type;
        field.type = DTYPE_SEQUENCE;
    }
    TRY(find_chunk(source, node->form, leaf, &field, error));
    return add(source, &field, node, leaf, error);
}

static bool is_compound(const struct hdf5_form *form)
{
    return form->leaves->suffix[0];
}

static enum status add_leaves(struct source *source, struct hdf5_node *node, struct error *error)
{
    const struct hdf5_form *form = node->form;
    /* This tells the member b of "a" from a dataset called "a.b". */
    struct field compound = {node->field_name, "compound", .type = DTYPE_BYTES,
                             .is_container = true};
    struct field field = {.flaw = node->flaw};

    if (is_compound(form))
        TRY(add(source, &compound, node, NULL, error));
    /* A copy, since datasets that share a form are not stored together. */
    if (form->leaf_count > 1 &&
        !(field.records = arena_copy(&source->arena, &form->shape, sizeof form->shape)))
        return NO_MEMORY(error);
    node->first_field = (uint32_t)source->field_count;
    for (const struct hdf5_leaf *leaf = form->leaves; leaf; leaf = leaf->next) {
        char *name = NULL;

        if (leaf->suffix[0] && asprintf(&name, "%s%s", node->field_name, leaf->suffix) < 0)
            return NO_MEMORY(error);
        field.name = name ? name : node->field_name;

        enum status status = add_leaf(source, node, leaf, field, error);
        free(name);
        TRY(status);
    }
    return STATUS_OK;
}

static enum status add_object(struct source *source, struct hdf5_node *node, struct error *error)
{
    static const char *const kinds[] = {
        [NODE_GROUP] = "group",
        [NODE_NAMED_TYPE] = "named type",
        [NODE_SOFT_LINK] = "soft link",
        [NODE_EXTERNAL_LINK] = "external link",
        [NODE_USER_LINK] = "user-defined link",
        [NODE_DIMENSION] = "dimension",
        [NODE_MISSING_TARGET] = "dangling link",
    };
    /* A missing target holds no value, but a file of another format must still answer for it. */
    bool is_missing = node->kind == NODE_MISSING_TARGET;
    struct field field = {.name = node->field_name,
                          .shape.count = node->flaw || (node->text && !is_missing),
                          .flaw = node->flaw,
                          .type = DTYPE_BYTES,
                          .is_container = !node->flaw && !is_missing};

    field.kind = node->flaw                               ? "unreadable"
                 : node->kind == NODE_GROUP && node->text ? "hard link"
                                                          : kinds[node->kind];
    node->first_field = (uint32_t)source->field_count;
    return add(source, &field, node, NULL, error);
}

/* Says what a pass leaves out, or why a bound has no effect. Only the first such node is named. */
static enum status add_note(struct source *source, const struct hdf5_node *node,
                            struct error *error)
{
    if (node->kind == NODE_MISSING_TARGET && !node->flaw)
        source->note = arena_printf(
            &source->arena, "\"%s\" links to %s, which is missing, so only the link was compared",
            node->field_name, node->text);
    else if (node->variable && node->variable->is_unclear)
        source->note = arena_printf(&source->arena,
                                    "\"%s\" must match exactly as it is stored, because its "
                                    "scale_factor, add_offset or missing_value cannot be applied",
                                    node->field_name);
    else
        return STATUS_OK;
    return source->note ? STATUS_OK : NO_MEMORY(error);
}

/* Fields of numbers wider than the core's become exact bit patterns, unless all values fit. */
static enum status settle_wide_fields(struct source *source, struct error *error)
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

size_t hdf5_count_fields(const struct hdf5_node *node)
{
    return node->form ? node->form->leaf_count + is_compound(node->form) : node->field_name[0] != 0;
}

enum status hdf5_add_fields(struct hdf5_source *hdf5, struct error *error)
{
    struct source *source = &hdf5->source;

    for (struct hdf5_node *node = hdf5->nodes; node; node = node->next) {
        if (node->field_name[0])
            TRY((node->form ? add_leaves : add_object)(source, node, error));
        if (!source->note)
            TRY(add_note(source, node, error));
    }
    return settle_wide_fields(source, error);
}
