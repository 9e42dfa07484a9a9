/* A field's elements as layers of rows of columns, which is how kernels see them. */
#ifndef COMPARE_DIAGNOSIS_GRID_H
#define COMPARE_DIAGNOSIS_GRID_H

#include "compare/scan/pair.h"

enum axis {
    LAYER,
    ROW,
    COLUMN,
    AXES
};

/* Axes of length 1 are dropped, those before the third-last merged, and missing ones are 1. */
struct grid {
    uint64_t dims[AXES], count;
    int rank;
    unsigned parts;        /* Values in an element: 2 if it is complex. */
    bool has_launch_shape; /* The field is flat, and the axes are those of its launch. */

    /* The thread block, if each thread has one element. Otherwise `block_size` is 0. */
    uint64_t block[AXES], block_size;
    bool is_linear;       /* Threads run through the elements in order, across the rows. */
    bool shares_elements; /* Several threads work on each element, so none is in one lane. */
    unsigned warp;        /* 0 if it is not known. */
};

/* From `low` to `high`, inclusive. */
struct extent {
    uint64_t low, high;
};

#define NO_EXTENT ((struct extent){UINT64_MAX, 0})

/* Which thread of which thread block has an element, if each thread has one. */
struct owner {
    uint64_t block[AXES], thread[AXES];
    uint64_t number; /* Of the thread within its block. */
    int rank;
};

struct grid grid_of(const struct pair *pair, const struct launch *launch);
void grid_locate(const struct grid *grid, uint64_t element, uint64_t at[AXES]);

/* Needs a thread block. */
struct owner grid_owner(const struct grid *grid, uint64_t element);

/* "layer", "row", "column", or "element" in a flat field. */
const char *grid_axis_name(const struct grid *grid, int axis);

static inline uint64_t grid_element(const uint64_t dims[AXES], const uint64_t at[AXES])
{
    return (at[LAYER] * dims[ROW] + at[ROW]) * dims[COLUMN] + at[COLUMN];
}

static inline void extent_add(struct extent *extent, uint64_t low, uint64_t high)
{
    *extent = (struct extent){min_u64(extent->low, low), max_u64(extent->high, high)};
}

static inline bool extent_contains(struct extent extent, uint64_t position)
{
    return position >= extent.low && position <= extent.high;
}

static inline uint64_t extent_length(struct extent extent)
{
    return extent.high - extent.low + 1;
}

/* Part of one row of a batch. */
struct segment {
    uint64_t index, at[AXES]; /* Of its first value. */
    size_t offset, count;     /* Within the batch. */
    bool in_one_run;          /* The batch's indices are consecutive. */
};

/* Moves to the next segment that begins before offset `end`. Start from a zeroed one. */
bool grid_next_segment(const struct grid *grid, const struct batch *batch, size_t end,
                       struct segment *segment);

#endif
