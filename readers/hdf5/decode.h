/* Turns the bytes of a leaf into the core's values. */
#ifndef READERS_HDF5_DECODE_H
#define READERS_HDF5_DECODE_H

#include "readers/hdf5/files.h"
#include "readers/hdf5/type.h"

/* The state of one read. Messages have no subject; the caller puts the field's name first. */
struct hdf5_decoding {
    const struct hdf5_leaf *leaf;
    enum dtype type;        /* Of the values, or of the items of sequences. */
    struct hdf5_file *file; /* Where references point. */
    struct arena *contents;
    size_t budget; /* The bytes that may still go into `contents`. */
    bool is_over_budget;
    struct error *error;
};

/* Memory in `contents`. NULL if the budget or memory runs out: hdf5_refusal then says which. */
void *hdf5_allocate(struct hdf5_decoding *decoding, size_t size);
enum status hdf5_refusal(struct hdf5_decoding *decoding);

/* Decodes `count` values. `from` is an item of the leaf's last axis, or a record if it has none. */
enum status hdf5_decode(struct hdf5_decoding *decoding, const char *from, ptrdiff_t stride,
                        size_t count, void *values);

enum {
    MAX_VALUE_BYTES = 1 << 30 /* The budget of a read of one element. */
};

/* A reference's value is the `text` of one of these. */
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
