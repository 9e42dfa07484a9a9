/* A dataset or attribute that one thread has open, and reading it through the library. */
#ifndef READERS_HDF5_ACCESS_H
#define READERS_HDF5_ACCESS_H

#include "readers/hdf5/chunks.h"
#include "readers/hdf5/decode.h"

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

#endif
