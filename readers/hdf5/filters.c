#include "readers/hdf5/filters.h"

#include <errno.h>
#include <limits.h>
#include <lzf.h>

#include "compare/model/shape.h"

enum {
    FILTER_LZF = 32000, /* h5py's own. It is built into h5py, so few users have it as a plugin. */
    LZF_SIZE_PARAMETER = 2,
    PLAIN_CACHE_BYTES = 1, /* Unfiltered chunks are best read in place. */
    FILTERED_CACHE_BYTES = 4 << 20,
    FILTER_NAME_SIZE = 80,
};

bool hdf5_pipeline_find(hid_t creation, size_t record_size, struct hdf5_pipeline *pipeline)
{
    unsigned options = 0;

    if (H5Pget_chunk_opts(creation, &options) < 0 || options != 0)
        return false;
    for (int at = 0; at < H5Pget_nfilters(creation); at++) {
        unsigned flags, element_size = 0;
        size_t count = 1;
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)at, &flags, &count, &element_size, 0, NULL, NULL);

        if (filter == H5Z_FILTER_SHUFFLE && at == 0 && element_size == record_size)
            pipeline->shuffle = 1;
        else if ((filter == H5Z_FILTER_DEFLATE || filter == FILTER_LZF) &&
                 !(pipeline->deflate | pipeline->lzf))
            *(filter == FILTER_LZF ? &pipeline->lzf : &pipeline->deflate) = 1U << at;
        else
            return false;
    }
    return true;
}

/* The stated size is only a first guess: it is wrong for strings, and after some other filters. */
static size_t undo_lzf(unsigned flags, size_t parameter_count, const unsigned parameters[],
                       size_t size, size_t *capacity, void **bytes)
{
    size_t room = parameter_count > LZF_SIZE_PARAMETER ? parameters[LZF_SIZE_PARAMETER] : 0;

    if (!(flags & H5Z_FLAG_REVERSE) || size == 0)
        return 0;
    for (room = max_u64(room, size); room <= UINT_MAX; room *= 2) {
        void *decoded = H5allocate_memory(room, false);
        size_t decoded_size =
            decoded ? lzf_decompress(*bytes, (unsigned)size, decoded, (unsigned)room) : 0;
        bool needs_more = decoded && !decoded_size && errno == E2BIG;

        H5free_memory(decoded_size ? *bytes : decoded);
        if (decoded_size) {
            *bytes = decoded;
            *capacity = room;
        }
        if (!needs_more)
            return decoded_size;
    }
    return 0;
}

static H5Z_filter_t filter_at(hid_t creation, int at, char name[FILTER_NAME_SIZE])
{
    unsigned flags;

    name[0] = name[FILTER_NAME_SIZE - 1] = '\0';
    return H5Pget_filter2(creation, (unsigned)at, &flags, NULL, NULL, FILTER_NAME_SIZE - 1, name,
                          NULL);
}

size_t hdf5_prepare_filters(hid_t dataset, hid_t creation)
{
    static const H5Z_class2_t lzf = {H5Z_CLASS_T_VERS, FILTER_LZF, .decoder_present = 1,
                                     .name = "lzf", .filter = undo_lzf};
    char name[FILTER_NAME_SIZE];
    hsize_t chunk[H5S_MAX_RANK];

    if (H5Pget_nfilters(creation) <= 0)
        return PLAIN_CACHE_BYTES;
    for (int at = 0; at < H5Pget_nfilters(creation); at++)
        if (filter_at(creation, at, name) == FILTER_LZF && H5Zfilter_avail(FILTER_LZF) <= 0)
            H5Zregister(&lzf);

    hid_t type = H5Dget_type(dataset);
    size_t size = H5Tget_size(type);
    H5Tclose(type);
    for (int axis = H5Pget_chunk(creation, H5S_MAX_RANK, chunk); axis-- > 0;)
        size *= chunk[axis];
    return max_u64(FILTERED_CACHE_BYTES, 2 * size);
}

enum status hdf5_dataset_read(hid_t dataset, hid_t memory, hid_t selection,
                              const struct hdf5_transfer *transfer)
{
    if (H5Dread(dataset, transfer->type, memory, selection, transfer->properties,
                transfer->records) >= 0)
        return STATUS_OK;

    hid_t creation = H5Dget_create_plist(dataset);
    enum status status =
        BAD_DATA(transfer->error, "is damaged: its values cannot be read or fail their checksum");
    for (int at = 0; at < H5Pget_nfilters(creation); at++) {
        char name[FILTER_NAME_SIZE];
        H5Z_filter_t filter = filter_at(creation, at, name);

        if (H5Zfilter_avail(filter) <= 0)
            error_set(transfer->error, CAUSE_MALFORMED,
                      "needs the HDF5 filter %d%s%s%s, which is not installed; set "
                      "HDF5_PLUGIN_PATH to a folder with its plugin, such as the one in the "
                      "package hdf5plugin",
                      filter, name[0] ? " (" : "", name, name[0] ? ")" : "");
    }
    H5Pclose(creation);
    return status;
}
