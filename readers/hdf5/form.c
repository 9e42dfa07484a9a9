/* Finds the type, shape and storage of a dataset or attribute. */

#include <stdlib.h>
#include <string.h>

#include "readers/hdf5/walk.h"

enum {
    MAX_RECORD_BYTES = 1 << 30,
    /* HDF5 reads only the wanted part of a larger plain chunk, and decodes one in less memory. */
    MAX_PLAIN_CHUNK_BYTES = 4 << 20,
    MAX_FILTERED_CHUNK_BYTES = 256 << 20,
    MAX_KEPT_BYTES = 1 << 10,
    MAX_KEPT_LEAVES = 32, /* The time that HDF5 takes for a read grows with their square. */
    MAX_ALL_KEPT_BYTES = 8 << 20,
    MIN_VIRTUAL_BOX = 1024, /* Elements. Smaller reads cost more than opening their source again. */
};

/* A form with its arrays laid out in a row, so that its bytes can serve as a key. */
struct draft {
    struct hdf5_form form;
    bool is_chunked;
    uint64_t numbers[3 * H5S_MAX_RANK]; /* Dimensions, then their limits, then the chunk. */
};

static enum status damaged(struct error *error)
{
    return BAD_DATA(error, "is damaged, or needs a newer HDF5 library");
}

static enum status build_type(struct hdf5_forms *forms, hid_t id, const void **slot,
                              struct error *error)
{
    struct arena *arena = &forms->hdf5->source.arena;
    struct hdf5_form typed = {0};
    struct hdf5_leaf *leaves = NULL;

    TRY(hdf5_type_describe(id, arena, &typed.type, error));
    if (typed.type->size > MAX_RECORD_BYTES)
        return BAD_DATA(error, "has elements larger than the limit of %d MiB",
                        MAX_RECORD_BYTES >> 20);
    TRY(hdf5_leaves(typed.type, !forms->scope->like_h5diff, arena, &leaves, error));
    for (typed.leaves = leaves; leaves; leaves = leaves->next)
        typed.leaf_count++;
    *slot = arena_copy(arena, &typed, sizeof typed);
    return *slot ? STATUS_OK : NO_MEMORY(error);
}

static enum status find_type(struct hdf5_forms *forms, hid_t id, struct hdf5_form *form,
                             struct error *error)
{
    size_t size = 0;

    if (H5Tencode(id, NULL, &size) < 0)
        return damaged(error);

    void *key = calloc(size, 1);
    const void **slot =
        key && H5Tencode(id, key, &size) >= 0 ? map_slot(&forms->types, key, size) : NULL;
    free(key);
    if (!slot)
        return NO_MEMORY(error);
    if (!*slot)
        TRY(build_type(forms, id, slot, error));

    const struct hdf5_form *typed = *slot;
    form->type = typed->type;
    form->leaves = typed->leaves;
    form->leaf_count = typed->leaf_count;
    return STATUS_OK;
}

static enum status find_shape(hid_t space, struct draft *draft, struct error *error)
{
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_ndims(space);
    struct shape shape;

    if (rank < 0 || rank > H5S_MAX_RANK || H5Sget_simple_extent_dims(space, dims, max_dims) < 0)
        return damaged(error);
    for (int axis = 0; axis < rank; axis++) {
        draft->numbers[axis] = dims[axis];
        draft->numbers[rank + axis] = max_dims[axis];
    }
    if (!shape_init(&shape, rank, draft->numbers) ||
        shape.count > (UINT64_C(1) << 62) / draft->form.type->size)
        return BAD_DATA(error, "is larger than the limit of 2^62 bytes");
    for (const struct hdf5_leaf *leaf = draft->form.leaves; leaf; leaf = leaf->next)
        if (rank + leaf->axis_count > MAX_RANK)
            return BAD_DATA(error, "has more axes than the limit of %d", MAX_RANK);
    draft->form.shape.rank = rank;
    draft->form.shape.count = H5Sget_simple_extent_type(space) == H5S_NULL ? 0 : shape.count;
    return STATUS_OK;
}

static enum status find_chunks(hid_t creation, struct draft *draft, struct error *error)
{
    struct hdf5_form *form = &draft->form;
    int rank = form->shape.rank;
    uint64_t *chunk = draft->numbers + 2 * rank;
    hsize_t lengths[H5S_MAX_RANK];
    struct shape shape;

    if (H5Pget_chunk(creation, H5S_MAX_RANK, lengths) != rank)
        return damaged(error);
    for (int axis = 0; axis < rank; axis++)
        chunk[axis] = lengths[axis];
    if (!shape_init(&shape, rank, chunk) || shape.count == 0)
        return damaged(error);
    if (shape.count > UINT32_MAX / form->type->size && H5Pget_nfilters(creation) > 0)
        return BAD_DATA(error, "has filtered chunks larger than the limit of 4 GiB");
    draft->is_chunked = true;
    form->is_filtered = H5Pget_nfilters(creation) > 0;

    size_t limit = form->is_filtered ? MAX_FILTERED_CHUNK_BYTES : MAX_PLAIN_CHUNK_BYTES;
    if (shape.count <= limit / form->type->size &&
        hdf5_pipeline_find(creation, form->type->size, &form->pipeline))
        form->route = ROUTE_CHUNKS;
    return STATUS_OK;
}

/* Space that was never allocated can still have an offset, so its size is asked for too. */
static bool lies_in_file(hid_t dataset, const struct hdf5_form *form, struct hdf5_node *node)
{
    uint64_t size = form->shape.count * form->type->size, end = node->place.file->input.size;

    node->byte_offset = H5Dget_offset(dataset);
    return H5Dget_storage_size(dataset) == size && node->byte_offset <= end &&
           size <= end - node->byte_offset;
}

/* When not all sources can stay open, reads should follow them. They mostly have one shape. */
static void follow_sources(const struct hdf5_parts *parts, struct draft *draft)
{
    int rank = draft->form.shape.rank;
    uint64_t *box = draft->numbers + 2 * rank, count = 1;

    if (parts->mapping_count <= MAX_OPEN_SOURCES)
        return;
    for (int axis = 0; axis < rank; axis++) {
        box[axis] = parts->mappings->bounds[rank + axis] - parts->mappings->bounds[axis] + 1;
        count *= box[axis];
    }
    draft->is_chunked = count >= MIN_VIRTUAL_BOX;
}

static enum status find_storage(const struct hdf5_scope *scope, hid_t dataset, hid_t creation,
                                struct draft *draft, struct hdf5_node *node, struct error *error)
{
    struct hdf5_form *form = &draft->form;
    H5D_layout_t layout = H5Pget_layout(creation);

    if (layout < 0)
        return damaged(error);
    if (layout == H5D_CHUNKED)
        TRY(find_chunks(creation, draft, error));
    if (node->parts)
        follow_sources(node->parts, draft);
    else if (layout == H5D_CONTIGUOUS && lies_in_file(dataset, form, node))
        form->route = ROUTE_CONTIGUOUS;
    if (form->type->is_indirect || scope->plain_reads)
        form->route = ROUTE_LIBRARY;
    form->cache_bytes = hdf5_prepare_filters(dataset, creation);
    form->is_unwritten =
        scope->like_h5diff && layout != H5D_VIRTUAL && H5Dget_storage_size(dataset) == 0;
    return STATUS_OK;
}

static enum status find_fill(struct hdf5_forms *forms, hid_t type, hid_t creation,
                             struct hdf5_form *form, struct error *error)
{
    H5D_fill_value_t kind = H5D_FILL_VALUE_DEFAULT;
    size_t size = form->type->size;

    if (form->type->is_indirect || H5Pfill_value_defined(creation, &kind) < 0 ||
        kind != H5D_FILL_VALUE_USER_DEFINED)
        return STATUS_OK;

    char *record = calloc(size, 1);
    bool is_read = record && H5Pget_fill_value(creation, type, record) >= 0;
    const void **slot = record ? map_slot(&forms->fills, record, size) : NULL;
    if (slot && !*slot)
        *slot = arena_copy(&forms->hdf5->source.arena, record, size);
    free(record);
    if (!slot || !(form->fill = *slot))
        return NO_MEMORY(error);
    return is_read ? STATUS_OK : damaged(error);
}

static enum status share(struct hdf5_forms *forms, const struct draft *draft,
                         struct hdf5_node *node, struct error *error)
{
    size_t rank = (size_t)draft->form.shape.rank;
    size_t size = offsetof(struct draft, numbers) + 3 * rank * sizeof *draft->numbers;
    const void **slot = map_slot(&forms->forms, draft, size);

    if (slot && *slot) {
        ((struct hdf5_form *)*slot)->is_shared = true;
    } else if (slot) {
        struct arena *arena = &forms->hdf5->source.arena;
        struct hdf5_form form = draft->form;

        form.shape.dims = arena_copy(arena, draft->numbers, 3 * rank * sizeof *draft->numbers);
        if (!form.shape.dims)
            return NO_MEMORY(error);
        form.max_dims = form.shape.dims + rank;
        form.chunk = draft->is_chunked ? form.max_dims + rank : NULL;
        *slot = arena_copy(arena, &form, sizeof form);
    }
    node->form = slot ? *slot : NULL;
    return node->form ? STATUS_OK : NO_MEMORY(error);
}

static enum status describe_space(hid_t space, struct draft *draft, struct error *error)
{
    enum status status = find_shape(space, draft, error);

    H5Sclose(space);
    return status;
}

static enum status describe_dataset(struct hdf5_forms *forms, hid_t dataset, hid_t type,
                                    hid_t creation, struct draft *draft, struct hdf5_node *node,
                                    struct error *error)
{
    struct hdf5_source *hdf5 = forms->hdf5;
    enum status flaw = STATUS_OK;

    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0) {
        flaw = hdf5_parts_find(&hdf5->part_store, &hdf5->files, node->place, dataset,
                               draft->form.type->is_indirect, &node->parts, error);
        if (!node->parts)
            return flaw;
    }
    TRY(describe_space(node->parts ? H5Scopy(node->parts->space) : H5Dget_space(dataset), draft,
                       error));
    TRY(find_storage(forms->scope, dataset, creation, draft, node, error));
    TRY(find_fill(forms, type, creation, &draft->form, error));
    TRY(share(forms, draft, node, error));
    return flaw;
}

/* Moves variable-length strings from HDF5's memory to the arena. False if they do not all fit. */
static bool keep_strings(struct hdf5_forms *forms, char **strings, uint64_t count)
{
    bool fits = true;

    for (uint64_t at = 0; at < count; at++) {
        char *string = strings[at];
        size_t size = string ? strlen(string) : 0;

        fits = fits && size <= MAX_KEPT_BYTES &&
               (strings[at] = arena_copy(&forms->hdf5->source.arena, string ? string : "", size));
        forms->kept_bytes += fits ? size : 0;
        H5free_memory(string);
    }
    return fits;
}

/* Opening an object again costs far more than a few values. A read that fails is left for later. */
static void keep_records(struct hdf5_forms *forms, hid_t id, hid_t type, struct hdf5_node *node)
{
    const struct hdf5_form *form = node->form;
    size_t size = form->shape.count * form->type->size;

    if (form->route == ROUTE_CONTIGUOUS || node->parts || forms->scope->plain_reads || !size ||
        size > MAX_KEPT_BYTES || form->leaf_count > MAX_KEPT_LEAVES ||
        forms->kept_bytes > MAX_ALL_KEPT_BYTES ||
        (form->type->is_indirect && form->type->class != HDF5_STRING))
        return;

    void *records = arena_alloc(&forms->hdf5->source.arena, size);
    forms->kept_bytes += size;
    if (records &&
        (node->kind == NODE_ATTRIBUTE
             ? H5Aread(id, type, records)
             : H5Dread(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, records)) >= 0 &&
        (!form->type->is_indirect || keep_strings(forms, records, form->shape.count)))
        node->records = records;
}

enum status hdf5_form_describe(struct hdf5_forms *forms, hid_t id, struct hdf5_node *node,
                               struct error *error)
{
    bool is_attribute = node->kind == NODE_ATTRIBUTE;
    hid_t type = is_attribute ? H5Aget_type(id) : H5Dget_type(id);
    struct draft draft;

    memset(&draft, 0, sizeof draft);

    enum status status = find_type(forms, type, &draft.form, error);
    if (status == STATUS_OK && is_attribute) {
        status = describe_space(H5Aget_space(id), &draft, error);
        if (status == STATUS_OK)
            status = share(forms, &draft, node, error);
    } else if (status == STATUS_OK) {
        hid_t creation = H5Dget_create_plist(id);

        status = describe_dataset(forms, id, type, creation, &draft, node, error);
        H5Pclose(creation);
    }
    if (status == STATUS_OK)
        keep_records(forms, id, type, node);
    H5Tclose(type);
    return status;
}

void hdf5_forms_clear(struct hdf5_forms *forms)
{
    map_clear(&forms->types);
    map_clear(&forms->fills);
    map_clear(&forms->forms);
}
