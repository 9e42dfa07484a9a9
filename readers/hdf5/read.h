/*
 * Reading values: what one thread keeps open, and the routes from a file to its records. Messages
 * from access.c have no subject; read.c puts the field's name before them.
 */
#ifndef READERS_HDF5_READ_H
#define READERS_HDF5_READ_H

#include "readers/hdf5/decode.h"
#include "readers/hdf5/hdf5.h"

enum {
    MAX_CHUNK_SLOTS = 64,
    VECTOR_BYTES = 16,
};

struct hdf5_buffer {
    char *bytes;
    size_t capacity;
};

/* Decoded chunks. */
struct hdf5_chunks {
    struct libdeflate_decompressor *inflater;
    struct hdf5_buffer spare;
    struct {
        struct hdf5_buffer buffer;
        uint64_t key; /* The chunk's number plus 1; 0 if the slot is empty. */
    } slots[MAX_CHUNK_SLOTS];
};

/* A dataset or attribute that one thread has open. */
struct hdf5_access {
    const struct hdf5_node *node;
    struct hdf5_part_store *part_store;
    struct input input;                   /* Only for ROUTE_CONTIGUOUS, */
    hid_t dataset, type, space, transfer; /* and these for the other routes. */
    struct hdf5_buffer records;           /* All of an attribute, or the last piece of a dataset. */
    uint64_t lone_record; /* The index plus 1 of the one record that `records` holds, or 0. */
    bool has_attribute;
    struct hdf5_chunks chunks;
};

/* read.c. The source's two operations. */
enum status hdf5_read_box(struct source *source, const struct field *field, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error);
enum status hdf5_read_records(struct source *source, const struct field_buffer *members,
                              size_t member_count, const struct box *box, struct cursor *cursor,
                              struct error *error);

/* access.c. Gives the cursor's access, which is opened at the first call. */
enum status hdf5_access_get(struct hdf5_source *hdf5, const struct hdf5_node *node,
                            struct cursor *cursor, struct hdf5_access **access,
                            struct error *error);

/*
 * Reads a box of a dataset's records into `records` with H5Dread. Needs the HDF5 lock until
 * hdf5_access_discard has ended their use.
 */
enum status hdf5_access_read(struct hdf5_access *access, const struct box *box,
                             struct hdf5_decoding *decoding);
void hdf5_access_discard(struct hdf5_access *access, const struct box *box);

/*
 * chunks.c. The records of the chunk whose first coordinates are `origin`, valid until the next
 * call. NULL for a chunk that is unwritten or in any way unusual: H5Dread knows what to make of
 * those. `is_needed_again` says that this read wants only part of it.
 */
const char *hdf5_chunks_load(struct hdf5_chunks *chunks, hid_t dataset,
                             const struct hdf5_form *form, const uint64_t *origin,
                             bool is_needed_again);
void hdf5_chunks_clear(struct hdf5_chunks *chunks);

/* transpose.c. Undoes HDF5's shuffle of `count` records of `size` bytes. */
void hdf5_unshuffle(const char *planes, size_t count, size_t size, char *records);

/* Deals the first VECTOR_BYTES of each record to the buffers of its members of 4 or 8 bytes. */
void hdf5_split_members(const char *from, size_t stride, size_t count, size_t size,
                        char *const *values);

/* Makes room for `size` bytes, without keeping the contents. */
bool hdf5_buffer_reserve(struct hdf5_buffer *buffer, size_t size);

#endif
