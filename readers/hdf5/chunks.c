/* Reads stored chunks, and undoes their filters outside the HDF5 lock. */
#include <libdeflate.h>
#include <lzf.h>
#include <stdlib.h>

#include "readers/hdf5/library.h"
#include "readers/hdf5/read.h"

enum {
    CACHE_BYTES = 4 << 20
};

bool hdf5_buffer_reserve(struct hdf5_buffer *buffer, size_t size)
{
    if (size > buffer->capacity) {
        free(buffer->bytes);
        buffer->bytes = malloc(size);
        buffer->capacity = buffer->bytes ? size : 0;
    }
    return buffer->bytes;
}

static size_t chunk_bytes(const struct hdf5_form *form)
{
    size_t size = form->type->size;

    for (int axis = 0; axis < form->shape.rank; axis++)
        size *= form->chunk[axis];
    return size;
}

/* Returns the stored size, or 0. Chunks go by coordinates: their addresses are slow to find. */
static size_t read_stored(hid_t dataset, const struct hdf5_form *form, const uint64_t *origin,
                          struct hdf5_buffer *buffer, uint32_t *skipped_filters)
{
    size_t decoded_size = chunk_bytes(form);
    hsize_t offset[H5S_MAX_RANK], size = 0;

    for (int axis = 0; axis < form->shape.rank; axis++)
        offset[axis] = origin[axis];
    hdf5_lock();

    /* Neither compressor doubles the size of its input, beyond a small header. */
    bool is_read = H5Dget_chunk_storage_size(dataset, offset, &size) >= 0 && size > 0 &&
                   size <= 2 * decoded_size + 64 &&
                   hdf5_buffer_reserve(buffer, max_u64(size, decoded_size)) &&
                   H5Dread_chunk(dataset, H5P_DEFAULT, offset, skipped_filters, buffer->bytes) >= 0;
    hdf5_unlock();
    return is_read ? size : 0;
}

static void swap(struct hdf5_buffer *first, struct hdf5_buffer *second)
{
    struct hdf5_buffer held = *first;

    *first = *second;
    *second = held;
}

static bool decode(struct hdf5_chunks *chunks, const struct hdf5_form *form, size_t stored_size,
                   uint32_t skipped_filters, struct hdf5_buffer *buffer)
{
    size_t size = chunk_bytes(form), record_size = form->type->size;

    if (form->is_filtered && !hdf5_buffer_reserve(&chunks->spare, size))
        return false;
    if (form->pipeline.deflate & ~skipped_filters) {
        if (!chunks->inflater && !(chunks->inflater = libdeflate_alloc_decompressor()))
            return false;
        if (libdeflate_zlib_decompress(chunks->inflater, buffer->bytes, stored_size,
                                       chunks->spare.bytes, size, NULL) != LIBDEFLATE_SUCCESS)
            return false;
        swap(buffer, &chunks->spare);
    } else if (form->pipeline.lzf & ~skipped_filters) {
        if (lzf_decompress(buffer->bytes, (unsigned)stored_size, chunks->spare.bytes,
                           (unsigned)size) != size)
            return false;
        swap(buffer, &chunks->spare);
    } else if (stored_size != size) {
        return false;
    }
    if ((form->pipeline.shuffle & ~skipped_filters) && record_size > 1) {
        hdf5_unshuffle(buffer->bytes, size / record_size, record_size, chunks->spare.bytes);
        swap(buffer, &chunks->spare);
    }
    return true;
}

const char *hdf5_chunks_load(struct hdf5_chunks *chunks, hid_t dataset,
                             const struct hdf5_form *form, const uint64_t *origin,
                             bool is_needed_again)
{
    size_t slot_count = max_u64(1, min_u64(MAX_CHUNK_SLOTS, CACHE_BYTES / chunk_bytes(form)));
    uint64_t number = 0;
    uint32_t skipped_filters = 0;

    for (int axis = 0; axis < form->shape.rank; axis++)
        number = number * ((form->shape.dims[axis] - 1) / form->chunk[axis] + 1) +
                 origin[axis] / form->chunk[axis];

    /* Chunks that are used once share a slot, which then stays in the processor's cache. */
    size_t at = is_needed_again ? number % slot_count : 0;
    struct hdf5_buffer *buffer = &chunks->slots[at].buffer;
    if (chunks->slots[at].key != number + 1) {
        size_t size = read_stored(dataset, form, origin, buffer, &skipped_filters);

        chunks->slots[at].key =
            size && decode(chunks, form, size, skipped_filters, buffer) ? number + 1 : 0;
    }
    return chunks->slots[at].key ? buffer->bytes : NULL;
}

void hdf5_chunks_clear(struct hdf5_chunks *chunks)
{
    libdeflate_free_decompressor(chunks->inflater);
    free(chunks->spare.bytes);
    for (size_t at = 0; at < MAX_CHUNK_SLOTS; at++)
        free(chunks->slots[at].buffer.bytes);
}
