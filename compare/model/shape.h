/* Row-major array shapes, and boxes of coordinates within them. */
#ifndef COMPARE_MODEL_SHAPE_H
#define COMPARE_MODEL_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_RANK = 40,
    SHAPE_TEXT_SIZE = 200
};

/* Rank 0 is a scalar if `count` is 1, and holds nothing if it is 0. `dims` is borrowed. */
struct shape {
    int rank;
    const uint64_t *dims;
    uint64_t count;
};

/* Its rank is that of the shape it lies in. Its values are buffered in row-major order. */
struct box {
    uint64_t start[MAX_RANK];
    uint64_t count[MAX_RANK];
};

/* Fails if the rank is over MAX_RANK or the count over 2^62. */
bool shape_init(struct shape *shape, int rank, const uint64_t *dims);
bool shape_equal(const struct shape *golden, const struct shape *actual);
void shape_coordinates(const struct shape *shape, uint64_t index, uint64_t coordinates[MAX_RANK]);
void shape_format(const struct shape *shape, char text[SHAPE_TEXT_SIZE]);

/* The largest box that begins the `count` values from index `first` on. */
void shape_leading_box(const struct shape *shape, uint64_t first, uint64_t count, struct box *box);

/* Makes a box in the first `rank` axes of `shape` span the whole of the others. */
void box_add_axes(struct box *box, int rank, const struct shape *shape);

uint64_t box_count(const struct shape *shape, const struct box *box);

/* The index in the whole shape of the box's value number `offset`. It rises with `offset`. */
uint64_t box_index(const struct shape *shape, const struct box *box, uint64_t offset);

/* The box is made of runs of this many consecutive indices. */
uint64_t box_run_length(const struct shape *shape, const struct box *box);

static inline uint64_t min_u64(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static inline uint64_t max_u64(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

#endif
