#include "readers/hdf5/read.h"

#include <stdlib.h>
#include <string.h>

#include "readers/hdf5/library.h"

#if H5_VERSION_GE(1, 12, 0)
#define reclaim H5Treclaim
#else
#define reclaim H5Dvlen_reclaim
#endif

enum {
    PLAIN_CACHE_BYTES = 1, /* Unfiltered chunks are best read in place. */
    FILTERED_CACHE_BYTES = 4 << 20,
    FILTER_NAME_SIZE = 80,
};

static void release(void *state)
{
    struct hdf5_access *access = state;

    hdf5_lock();
    if (access->has_attribute && access->node->form->type->is_indirect)
        reclaim(access->type, access->space, H5P_DEFAULT, access->records.bytes);

    const hid_t ids[] = {access->transfer, access->space, access->type, access->dataset};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (ids[i] > 0)
            H5Idec_ref(ids[i]);
    hdf5_file_release(access->node->place.file);
    hdf5_unlock();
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

    hid_t object = hdf5_open_object(node->place, 0);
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
    const struct hdf5_form *form = access->node->form;
    size_t cache_bytes = form->is_virtual ? FILTERED_CACHE_BYTES : PLAIN_CACHE_BYTES;

    if (form->is_filtered)
        cache_bytes = max_u64(FILTERED_CACHE_BYTES, 2 * hdf5_chunk_bytes(form));
    access->dataset = hdf5_open_object(access->node->place, cache_bytes);
    access->type = H5Dget_type(access->dataset);
    access->space = H5Dget_space(access->dataset);
    access->transfer = H5Pcreate(H5P_DATASET_XFER);
    return H5Tget_size(access->type) == form->type->size &&
                   H5Sget_simple_extent_ndims(access->space) == form->shape.rank
               ? STATUS_OK
               : damaged(error);
}

static enum status open_access(struct cursor *cursor, const struct hdf5_node *node,
                               struct error *error)
{
    TRY(hdf5_file_hold(node->place.file, error));

    struct hdf5_access *access = calloc(1, sizeof *access);
    if (!access) {
        hdf5_file_release(node->place.file);
        return NO_MEMORY(error);
    }
    access->node = node;

    enum status status = node->kind == NODE_ATTRIBUTE            ? load_attribute(access, error)
                         : node->form->route == ROUTE_CONTIGUOUS ? STATUS_OK
                                                                 : open_dataset(access, error);
    if (status != STATUS_OK) {
        release(access);
        return status;
    }
    cursor->state = access;
    cursor->release = release;
    return STATUS_OK;
}

enum status hdf5_access_get(struct cursor *cursor, const struct hdf5_node *node,
                            struct hdf5_access **access, struct error *error)
{
    enum status status = STATUS_OK;

    if (!cursor->state) {
        hdf5_lock();
        status = open_access(cursor, node, error);
        hdf5_unlock();
    }
    *access = cursor->state;
    return status;
}

static enum status explain_failure(hid_t dataset, struct error *error)
{
    hid_t creation = H5Dget_create_plist(dataset);
    enum status status = damaged(error);

    for (int at = 0; at < H5Pget_nfilters(creation); at++) {
        char name[FILTER_NAME_SIZE] = "";
        unsigned flags;
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)at, &flags, NULL, NULL, sizeof name - 1, name, NULL);

        if (H5Zfilter_avail(filter) <= 0)
            error_set(error, CAUSE_MALFORMED,
                      "needs the HDF5 filter %d%s%s%s, which is not installed; HDF5_PLUGIN_PATH "
                      "says where filters are",
                      filter, name[0] ? " (" : "", name, name[0] ? ")" : "");
    }
    H5Pclose(creation);
    return status;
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
    bool is_read =
        H5Pset_vlen_mem_manager(access->transfer, allocate, decoding, leave_to_arena, NULL) >= 0 &&
        (rank == 0 ||
         H5Sselect_hyperslab(access->space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0) &&
        H5Dread(access->dataset, access->type, memory, access->space, access->transfer,
                access->records.bytes) >= 0;
    H5Sclose(memory);
    if (decoding->is_over_budget)
        return hdf5_refusal(decoding);
    return is_read ? STATUS_OK : explain_failure(access->dataset, decoding->error);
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
