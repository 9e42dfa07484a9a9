/* Flattens a datatype into leaves, each of which becomes a field. */
#ifndef READERS_HDF5_LEAF_H
#define READERS_HDF5_LEAF_H

#include "readers/hdf5/type.h"

/* A repetition on the way from a record to its leaf: an array's axis, or a sequence. */
struct hdf5_step {
    size_t offset;  /* From the record, or from the previous step's item. */
    uint64_t count; /* 0 for a sequence. */
    ptrdiff_t stride;
};

struct hdf5_leaf {
    const char *suffix; /* For example ".position.x", or "". */
    const struct hdf5_type *type;
    const struct hdf5_step *steps;
    int step_count;
    int axis_count; /* The steps before the first sequence. They are axes of the field. */
    size_t offset;  /* From the last step's item. */
    bool is_complex;
    bool is_dense; /* Records are nothing but this leaf's plain numbers, in order. */
    struct hdf5_leaf *next;
};

/* Lists the leaves in the type's order. `joins_parts` makes a compound {r, i} one complex leaf. */
enum status hdf5_leaves(const struct hdf5_type *type, bool joins_parts, struct arena *arena,
                        struct hdf5_leaf **first, struct error *error);

/*
 * `stem`, `separator` and then `name` with a backslash before each backslash and '@' in it, and
 * each dot if `escapes_dots`. NULL if memory runs out.
 */
char *hdf5_join_name(struct arena *arena, const char *stem, char separator, const char *name,
                     bool escapes_dots);

#endif
