/*
 * Binary formats only say where each array lies, and this reads it. A reader makes its source with
 * stored_open, parses its header, and calls stored_add for each array:
 *
 *     TRY(stored_open(input, &opened, source, error));
 *     TRY(stored_add(*source, field, &(struct stored){.offset = 128}, error));
 *
 * A file that is just one array after another is simpler still: see layout.h.
 */
#ifndef READERS_BINARY_STORED_H
#define READERS_BINARY_STORED_H

#include "readers/interface/interface.h"

/* The `detail` of a field: where its values lie, and in what form. */
struct stored {
    uint64_t offset;
    bool is_in_spool; /* `offset` is in the source's spool, not in its file. */
    bool big_endian;
    /* Optional. The bytes between neighbours on each axis, if the array is not packed. */
    const uint64_t *strides;
    bool negates[2]; /* Whether to negate the values: the real and the imaginary, if complex. */
    /* For a field of DTYPE_BYTES: each value is a string that zeros pad to this size. */
    uint32_t string_bytes;
    bool is_ucs4;
    /* Optional. Replaces the coordinates with the benchmark's own terms. */
    void (*name_place)(const struct field *field, uint64_t index, char place[PLACE_SIZE]);
    /* Optional, for values that are packed some other way into `decoded_bytes` at `offset`. */
    enum status (*decode)(const struct input *file, const struct field *field, uint64_t first,
                          size_t count, void *values, struct error *error);
    const void *decoder; /* For `decode`. */
    uint64_t decoded_bytes;
};

/* Makes a source that takes `input` over, and sets both `*opened` and `*source` to it. */
enum status stored_open(struct input *input, struct input_source **opened, struct source **source,
                        struct error *error);

/*
 * Adds `field`, with a copy of `stored`. The caller has checked that the file holds all of it. A
 * field with `records` needs `strides`, and its numbers in one record must be packed.
 */
enum status stored_add(struct source *source, struct field field, const struct stored *stored,
                       struct error *error);

/* Adds numbers that the reader has in memory, or one string. Both make a copy. */
enum status stored_add_numbers(struct source *source, struct field field, const void *values,
                               struct error *error);
enum status stored_add_string(struct source *source, struct field field, struct bytes text,
                              struct error *error);

/* Adds a field that fails with the message in `error`, unless it is excluded. */
enum status stored_add_unreadable(struct source *source, const char *name, struct error *error);

/* Adds FP4 or FP6 values as exact bytes, and their `packing`, such as "F4", with their shape. */
enum status stored_add_packed(struct source *source, struct field bytes,
                              const struct stored *stored, const char *packing,
                              const struct shape *shape, struct error *error);

#endif
