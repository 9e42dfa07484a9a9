/* Reading values: what one thread keeps open, and the routes from a file to its records. */
#ifndef READERS_HDF5_READ_H
#define READERS_HDF5_READ_H

#include "readers/hdf5/decode.h"
#include "readers/hdf5/hdf5.h"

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

struct hdf5_access {
    const struct hdf5_node *node;
    hid_t dataset, type, space, transfer; /* Not opened for ROUTE_CONTIGUOUS. */
    struct hdf5_buffer records;           /* All of an attribute, or the last piece of a dataset. */
    uint64_t lone_record; /* The index plus 1 of the one record that `records` holds, or 0. */
    bool has_attribute;
    struct hdf5_chunks chunks;
};

/* Gives the cursor's access, opened at the first call. Messages go on from the field's name. */
enum status hdf5_access_get(struct cursor *cursor, const struct hdf5_node *node,
                            struct hdf5_access **access, struct error *error);

/*
 * Reads a box of a dataset's records into `records` with H5Dread. Needs the HDF5 lock until
 * hdf5_access_discard has ended their use.
 */
enum status hdf5_access_read(struct hdf5_access *access, const struct box *box,
                             struct hdf5_decoding *decoding);
void hdf5_access_discard(struct hdf5_access *access, const struct box *box);

enum status hdf5_read_box(struct source *source, const struct field *field, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error);

#endif
