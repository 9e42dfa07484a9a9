/*
 * Describes a binary file from its first byte to its last, one field after another.
 * The first problem is kept and the calls after it do nothing, so a description needs no checks.
 */
#ifndef READERS_BINARY_LAYOUT_H
#define READERS_BINARY_LAYOUT_H

#include "readers/binary/stored.h"

struct layout {
    const void *context; /* The reader, or what else layout_open was given. */
    struct stored next;  /* Where the next field lies. A description may set `big_endian`. */
    struct input_source *opened;
    enum status status;
    struct error *error;
    struct field unused; /* Takes the writes to a field that could not be added. */
};

struct dimensions {
    int rank;
    uint64_t dims[MAX_RANK];
};

#define DIMS(...)                                                                                  \
    (&(struct dimensions){(int)(sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)),             \
                          {__VA_ARGS__}})
#define SCALAR (&(struct dimensions){0})

/* Returns the field, for setting its axes or rule before the next call. Never NULL. */
struct field *layout_array(struct layout *file, const char *name, enum dtype type,
                           const struct dimensions *dimensions);

/* An integer that must match exactly. Returns it, or 0 after a problem. */
long double layout_integer(struct layout *file, const char *name, enum dtype type);

/* A u32, or another integer, that sizes a later array. */
uint64_t layout_count(struct layout *file, const char *name);
uint64_t layout_count_of(struct layout *file, const char *name, enum dtype type);

/* How many items of this size the rest of the file holds. A partial one is a problem. */
uint64_t layout_rest(struct layout *file, uint64_t item_bytes);

/* Unless `holds`, the file is malformed, for this reason. */
void layout_require(struct layout *file, bool holds, const char *format, ...) PRINTF_LIKE(3);

/* Runs `describe`, then confirms that the file ends there. */
enum status layout_open(struct input *file, void (*describe)(struct layout *), const void *context,
                        struct source **source, struct error *error);

#endif
