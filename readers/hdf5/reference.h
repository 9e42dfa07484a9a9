/* A reference as text: its target's path, then any selection. Addresses differ between files. */
#ifndef READERS_HDF5_REFERENCE_H
#define READERS_HDF5_REFERENCE_H

#include "readers/hdf5/decode.h"

/* What lies around the bytes of a reference's value. */
struct hdf5_reference {
    const char *path;      /* NULL unless the target is a linked object of the same file. */
    const char *selection; /* Inside `text`: " (0,0)-(2,2)" a block and " (3,3)" a point; or "". */
    char text[];
};

static inline const struct hdf5_reference *hdf5_reference_of(const struct bytes *value)
{
    return (const void *)((const char *)value->data - offsetof(struct hdf5_reference, text));
}

/* Needs the HDF5 lock. */
enum status hdf5_reference_decode(struct hdf5_decoding *decoding, const char *from,
                                  struct bytes *value);

#endif
