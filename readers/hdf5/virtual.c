/* The selections of virtual datasets, and reading through them. */
#include "compare/model/shape.h"
#include "readers/hdf5/parts.h"

/* A regular hyperslab. A slice is what it selects at one coordinate of its unlimited axis. */
struct slab {
    int axis; /* The unlimited one, or -1. */
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
};

static struct slab slab_of(hid_t selection)
{
    struct slab slab = {.axis = -1};

    if (H5Sget_select_type(selection) == H5S_SEL_HYPERSLABS &&
        H5Sis_regular_hyperslab(selection) > 0 &&
        H5Sget_regular_hyperslab(selection, slab.start, slab.stride, slab.count, slab.block) >= 0)
        for (int axis = 0; axis < H5Sget_simple_extent_ndims(selection); axis++)
            if (slab.block[axis] &&
                (slab.count[axis] == H5S_UNLIMITED || slab.block[axis] == H5S_UNLIMITED))
                slab.axis = axis;
    return slab;
}

/* How many slices of an unlimited slab lie inside `space`. */
static hsize_t count_slices(const struct slab *slab, hid_t space)
{
    hsize_t dims[H5S_MAX_RANK] = {0}, start = slab->start[slab->axis];
    hsize_t block = slab->block[slab->axis], stride = max_u64(block, slab->stride[slab->axis]);

    H5Sget_simple_extent_dims(space, dims, NULL);

    hsize_t length = dims[slab->axis] > start ? dims[slab->axis] - start : 0;
    return length / stride * block + min_u64(length % stride, block);
}

/* Selects `count` slices of an unlimited slab, from the start of its block number `first` on. */
static bool select_slices(hid_t space, struct slab slab, hsize_t first, hsize_t count)
{
    int axis = slab.axis;
    hsize_t rest = count % slab.block[axis];

    slab.start[axis] += first * slab.stride[axis];
    slab.count[axis] = count / slab.block[axis];
    if (H5Sselect_none(space) < 0 ||
        (slab.count[axis] && H5Sselect_hyperslab(space, H5S_SELECT_SET, slab.start, slab.stride,
                                                 slab.count, slab.block) < 0))
        return false;
    slab.start[axis] += slab.count[axis] * slab.stride[axis];
    slab.count[axis] = 1;
    slab.block[axis] = rest;
    return !rest || H5Sselect_hyperslab(space, H5S_SELECT_OR, slab.start, slab.stride, slab.count,
                                        slab.block) >= 0;
}

bool hdf5_mapping_fit(struct hdf5_mapping *mapping, uint64_t number)
{
    const struct slab target = slab_of(mapping->target), origin = slab_of(mapping->origin);
    hid_t space = mapping->source->space;

    if (H5Sget_select_type(mapping->origin) == H5S_SEL_HYPERSLABS &&
        H5Sget_simple_extent_ndims(mapping->origin) != H5Sget_simple_extent_ndims(space))
        return false;
    if (H5Sextent_copy(mapping->origin, space) < 0)
        return false;
    if (target.axis >= 0) {
        hsize_t count = origin.axis >= 0 ? count_slices(&origin, space) : target.block[target.axis];

        if (!select_slices(mapping->target, target, number, count) ||
            (origin.axis >= 0 && !select_slices(mapping->origin, origin, 0, count)))
            return false;
    }
    return H5Sselect_valid(mapping->origin) > 0 &&
           H5Sget_select_npoints(mapping->origin) == H5Sget_select_npoints(mapping->target);
}

int hdf5_unlimited_axis(hid_t selection, uint64_t number, hsize_t *start)
{
    const struct slab slab = slab_of(selection);

    if (slab.axis >= 0)
        *start = slab.start[slab.axis] + number * slab.stride[slab.axis];
    return slab.axis;
}

static void close_source(struct hdf5_part_store *store, size_t slot)
{
    if (!store->open[slot].parts)
        return;
    H5Dclose(store->open[slot].id);
    hdf5_file_release(store->open[slot].parts->place.file);
    store->open[slot].parts = NULL;
}

void hdf5_parts_close_sources(struct hdf5_part_store *store)
{
    for (size_t slot = 0; slot < MAX_OPEN_SOURCES; slot++)
        close_source(store, slot);
}

static enum status read_source(struct hdf5_part_store *store, const struct hdf5_parts *parts,
                               hid_t memory, hid_t selection, const struct hdf5_transfer *transfer)
{
    size_t slot = 0;

    while (slot < MAX_OPEN_SOURCES && store->open[slot].parts != parts)
        slot++;
    if (slot == MAX_OPEN_SOURCES) {
        slot = store->next_open++ % MAX_OPEN_SOURCES;
        close_source(store, slot);
        TRY(hdf5_file_hold(parts->place.file, transfer->error));
        store->open[slot].parts = parts;
        store->open[slot].id =
            hdf5_open_dataset(parts->place, parts->cache_bytes, parts->raw_folder);
    }

    enum status status = hdf5_dataset_read(store->open[slot].id, memory, selection, transfer);
    /* While a dataset is open with a raw folder, HDF5 refuses to open it without one. */
    if (parts->raw_folder)
        close_source(store, slot);
    return status;
}

static enum status damaged(const struct hdf5_transfer *transfer)
{
    return BAD_DATA(transfer->error, "has a damaged mapping to a virtual source");
}

static enum status read_mapping(struct hdf5_part_store *store, const struct hdf5_mapping *mapping,
                                hid_t memory, hid_t selection, const struct hdf5_transfer *transfer)
{
    hid_t to = H5Sget_simple_extent_ndims(selection) == 0
                   ? H5Scopy(memory)
                   : H5Sselect_project_intersection(selection, memory, mapping->target);
    hssize_t count = H5Sget_select_npoints(to);
    enum status status = count < 0 ? damaged(transfer) : STATUS_OK;

    if (count > 0) {
        hid_t from =
            count == H5Sget_select_npoints(mapping->target)
                ? H5Scopy(mapping->origin)
                : H5Sselect_project_intersection(mapping->target, mapping->origin, selection);

        status = from < 0 ? damaged(transfer)
                          : hdf5_parts_read(store, mapping->source, to, from, transfer);
        H5Sclose(from);
    }
    H5Sclose(to);
    return status;
}

enum status hdf5_parts_read(struct hdf5_part_store *store, const struct hdf5_parts *parts,
                            hid_t memory, hid_t selection, const struct hdf5_transfer *transfer)
{
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_ndims(selection);

    if (!parts->is_virtual)
        return read_source(store, parts, memory, selection, transfer);
    if (H5Sget_select_bounds(selection, first, last) < 0 ||
        (parts->fill &&
         H5Dfill(parts->fill, transfer->type, transfer->records, transfer->type, memory) < 0))
        return damaged(transfer);
    for (const struct hdf5_mapping *mapping = parts->mappings; mapping; mapping = mapping->next) {
        int axis = 0;

        while (axis < rank && mapping->bounds[axis] <= last[axis] &&
               mapping->bounds[rank + axis] >= first[axis])
            axis++;
        if (axis == rank)
            TRY(read_mapping(store, mapping, memory, selection, transfer));
    }
    return STATUS_OK;
}
