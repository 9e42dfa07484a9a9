/* Reads an array from where it lies in a binary file. */
#ifndef READERS_BINARY_STORED_H
#define READERS_BINARY_STORED_H

#include "readers/interface/interface.h"

/* The `detail` of a field whose source uses stored_ops. */
struct stored {
    uint64_t offset;
    uint64_t record_bytes; /* If not 0, the values are one member of records of this size, */
    uint64_t run;          /* which each hold this many of them. */
    bool big_endian;
    bool column_major; /* The first axis varies fastest; a complex number's parts stay together. */
    /* Optional. Replaces the coordinates with the benchmark's own terms. */
    void (*name_place)(const struct field *field, uint64_t index, char place[PLACE_SIZE]);
    /* Optional, for values that are packed some other way into `decoded_bytes` at `offset`. */
    enum status (*decode)(const struct input *file, const struct field *field, uint64_t first,
                          size_t count, void *values, struct error *error);
    const void *decoder; /* For `decode`. */
    uint64_t decoded_bytes;
};

extern const struct source_ops stored_ops;

/* Adds `field` to a input_source. The caller has checked that the file holds all of it. */
enum status stored_add(struct source *source, struct field field, const struct stored *stored,
                       struct error *error);

#endif
