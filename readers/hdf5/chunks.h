/* Reads stored chunks, and undoes deflate and shuffle outside the HDF5 lock. */
#ifndef READERS_HDF5_CHUNKS_H
#define READERS_HDF5_CHUNKS_H

#include "readers/hdf5/catalog.h"

enum {
    MAX_CHUNK_SLOTS = 64
};

struct hdf5_buffer {
    char *bytes;
    size_t capacity;
};

/* One thread's, for one dataset. Zero-initialise. */
struct hdf5_chunks {
    struct libdeflate_decompressor *inflater;
    struct hdf5_buffer spare;
    struct {
        struct hdf5_buffer buffer;
        uint64_t key; /* The chunk's number plus 1; 0 if the slot is empty. */
    } slots[MAX_CHUNK_SLOTS];
};

/* Makes room for `size` bytes, without keeping the contents. */
bool hdf5_buffer_reserve(struct hdf5_buffer *buffer, size_t size);

/*
 * The records of the chunk whose first coordinates are `origin`, valid until the next call. NULL
 * for a chunk that is unwritten or at all odd: H5Dread knows what to make of those.
 * `is_needed_again` says that this read wants only part of it.
 */
const char *hdf5_chunks_load(struct hdf5_chunks *chunks, hid_t dataset,
                             const struct hdf5_form *form, const uint64_t *origin,
                             bool is_needed_again);

void hdf5_chunks_clear(struct hdf5_chunks *chunks);

/* The size of a decoded chunk. */
size_t hdf5_chunk_bytes(const struct hdf5_form *form);

#endif
