/* Opens a dataset or attribute for one thread, and reads it through the HDF5 library. */
#include <stdlib.h>
#include <string.h>

#include "readers/hdf5/library.h"
#include "readers/hdf5/read.h"

#if H5_VERSION_GE(1, 12, 0)
#define reclaim H5Treclaim
#else
#define reclaim H5Dvlen_reclaim
#endif

static bool needs_library(const struct hdf5_node *node)
{
    return node->kind == NODE_ATTRIBUTE || node->form->route != ROUTE_CONTIGUOUS;
}

static void close_in_library(struct hdf5_access *access)
{
    const hid_t ids[] = {access->transfer, access->space, access->type, access->dataset};

    if (access->has_attribute && access->node->form->type->is_indirect)
        reclaim(access->type, access->space, H5P_DEFAULT, access->records.bytes);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (ids[i] > 0)
            H5Idec_ref(ids[i]);
    if (--access->part_store->readers == 0)
        hdf5_parts_close_sources(access->part_store);
    hdf5_file_release(access->node->place.file);
}

static void release(void *state)
{
    struct hdf5_access *access = state;

    if (access->part_store) {
        hdf5_lock();
        close_in_library(access);
        hdf5_unlock();
    }
    input_close(&access->input);
    hdf5_chunks_clear(&access->chunks);
    free(access->records.bytes);
    free(access);
}

static enum status damaged(struct error *error)
{
    return BAD_DATA(error, "is damaged: its values cannot be read or fail their checksum");
}

static enum status load_attribute(struct hdf5_access *access, struct error *error)
{
    const struct hdf5_node *node = access->node;
    size_t size = node->form->shape.count * node->form->type->size;

    if (size > MAX_VALUE_BYTES)
        return BAD_DATA(error, "is an attribute larger than the limit of %d MiB",
                        MAX_VALUE_BYTES >> 20);
    if (!hdf5_buffer_reserve(&access->records, size))
        return NO_MEMORY(error);
    memset(access->records.bytes, 0, size);

    hid_t object = hdf5_open_object(node->place);
    hid_t attribute = H5Aopen(object, node->name, H5P_DEFAULT);
    access->type = H5Aget_type(attribute);
    access->space = H5Aget_space(attribute);
    access->has_attribute =
        H5Tget_size(access->type) == node->form->type->size &&
        H5Sget_simple_extent_npoints(access->space) == (hssize_t)node->form->shape.count &&
        H5Aread(attribute, access->type, access->records.bytes) >= 0;
    H5Aclose(attribute);
    H5Oclose(object);
    return access->has_attribute ? STATUS_OK : damaged(error);
}

static enum status open_dataset(struct hdf5_access *access, struct error *error)
{
    const struct hdf5_node *node = access->node;

    access->dataset = hdf5_open_dataset(node->place, node->form->cache_bytes, NULL);
    access->type = H5Dget_type(access->dataset);
    access->space = node->parts ? H5Scopy(node->parts->space) : H5Dget_space(access->dataset);
    access->transfer = H5Pcreate(H5P_DATASET_XFER);
    if (node->parts) { /* hdf5_parts_read opens what it needs. */
        H5Dclose(access->dataset);
        access->dataset = H5I_INVALID_HID;
    }
    return H5Tget_size(access->type) == node->form->type->size &&
                   H5Sget_simple_extent_ndims(access->space) == node->form->shape.rank
               ? STATUS_OK
               : damaged(error);
}

static enum status open_in_library(struct hdf5_source *hdf5, struct hdf5_access *access,
                                   struct error *error)
{
    TRY(hdf5_file_hold(access->node->place.file, error));
    access->part_store = &hdf5->part_store;
    access->part_store->readers++;
    return (access->node->kind == NODE_ATTRIBUTE ? load_attribute : open_dataset)(access, error);
}

enum status hdf5_access_get(struct hdf5_source *hdf5, const struct hdf5_node *node,
                            struct cursor *cursor, struct hdf5_access **access, struct error *error)
{
    const struct input *input = &node->place.file->input;
    enum status status = STATUS_OK;

    if ((*access = cursor->state))
        return STATUS_OK;

    struct hdf5_access *opened = calloc(1, sizeof *opened);
    if (!opened)
        return NO_MEMORY(error);
    opened->node = node;
    opened->input = input_slice(input, 0, input->size);
    if (needs_library(node)) {
        hdf5_lock();
        status = open_in_library(hdf5, opened, error);
        hdf5_unlock();
    } else if (input->descriptor < 0) {
        status = input_open_stored(&opened->input, input->path, error);
    }
    if (status != STATUS_OK) {
        release(opened);
        return status;
    }
    cursor->state = *access = opened;
    cursor->release = release;
    return STATUS_OK;
}

static void *allocate(size_t size, void *decoding)
{
    return hdf5_allocate(decoding, size);
}

static void leave_to_arena(void *memory, void *context)
{
    (void)memory, (void)context;
}

/* The shape of a box in memory. HDF5 is much faster when it is that of the selection. */
static hid_t memory_space(int rank, const struct box *box)
{
    hsize_t count[H5S_MAX_RANK];

    for (int axis = 0; axis < rank; axis++)
        count[axis] = box->count[axis];
    return H5Screate_simple(rank, count, NULL);
}

enum status hdf5_access_read(struct hdf5_access *access, const struct box *box,
                             struct hdf5_decoding *decoding)
{
    const struct hdf5_form *form = access->node->form;
    hsize_t start[H5S_MAX_RANK], count[H5S_MAX_RANK];
    int rank = form->shape.rank;

    for (int axis = 0; axis < rank; axis++) {
        start[axis] = box->start[axis];
        count[axis] = box->count[axis];
    }
    /* HDF5 leaves the buffer alone where a dataset that is never filled is unwritten. */
    memset(access->records.bytes, 0, box_count(&form->shape, box) * form->type->size);

    hid_t memory = memory_space(rank, box);
    const struct hdf5_transfer transfer = {access->type, access->transfer, access->records.bytes,
                                           decoding->error};
    enum status status;
    if (H5Pset_vlen_mem_manager(access->transfer, allocate, decoding, leave_to_arena, NULL) < 0 ||
        (rank && H5Sselect_hyperslab(access->space, H5S_SELECT_SET, start, NULL, count, NULL) < 0))
        status = damaged(decoding->error);
    else if (access->node->parts)
        status = hdf5_parts_read(access->part_store, access->node->parts, memory, access->space,
                                 &transfer);
    else
        status = hdf5_dataset_read(access->dataset, memory, access->space, &transfer);
    H5Sclose(memory);
    return decoding->is_over_budget ? hdf5_refusal(decoding) : status;
}

void hdf5_access_discard(struct hdf5_access *access, const struct box *box)
{
    const struct hdf5_form *form = access->node->form;

    /* Sequences live in the arena, but a revised reference holds its file open. */
    for (const struct hdf5_leaf *leaf = form->leaves; leaf; leaf = leaf->next) {
        if (leaf->type->reference_style == REFERENCE_REVISED) {
            hid_t memory = memory_space(form->shape.rank, box);

            reclaim(access->type, memory, access->transfer, access->records.bytes);
            H5Sclose(memory);
            return;
        }
    }
}
