/* The header of NumPy's .npy: a signature, then a Python dict literal that describes the array. */
#ifndef READERS_BINARY_NPY_HEADER_H
#define READERS_BINARY_NPY_HEADER_H

#include "readers/binary/layout.h"
#include "readers/binary/raw.h"

enum {
    NPY_NAME_SIZE = 256
};

/* The array's element, whose name is "", or one member of its records. */
struct npy_member {
    char name[NPY_NAME_SIZE];
    struct raw_type type; /* DTYPE_BYTES for a string. */
    bool is_bool, is_ucs4;
    bool is_scattered; /* It is in an array of nested records, so its values have gaps between. */
    uint64_t offset, size;
    struct dimensions dimensions;
    uint64_t strides[MAX_RANK];
};

struct npy_header {
    const char *label;      /* Given: what messages call the array. */
    const char *named_type; /* Given: the user's name for anonymous types, or NULL. */
    bool used_type;
    struct npy_member *members; /* The caller frees them, even after a failure. */
    size_t member_count;
    uint64_t item_bytes, data_offset;
    struct dimensions dimensions;
    bool fortran_order;
};

enum status npy_header_read(const struct input *input, struct npy_header *header,
                            struct error *error);

#endif
