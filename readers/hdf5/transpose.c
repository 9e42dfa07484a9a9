/* Two transpositions: of shuffled bytes into records, and of records into their members. */
#include <string.h>

#include "readers/hdf5/read.h"

enum {
    TILE_RECORDS = 64 /* A cache line of each plane. */
};

typedef unsigned char lanes __attribute__((vector_size(VECTOR_BYTES)));

#ifdef __clang__
#define MIX(left, right, ...) __builtin_shufflevector(left, right, __VA_ARGS__)
#else
#define MIX(left, right, ...) __builtin_shuffle(left, right, (lanes){__VA_ARGS__})
#endif

#define INLINE static inline __attribute__((always_inline))

/* Takes items of `size` bytes in turn from the low or the high halves of two vectors. */
INLINE lanes interleave(lanes left, lanes right, size_t size, bool high)
{
    if (size == 1)
        return high ? MIX(left, right, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
                    : MIX(left, right, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    if (size == 4)
        return high ? MIX(left, right, 8, 9, 10, 11, 24, 25, 26, 27, 12, 13, 14, 15, 28, 29, 30, 31)
                    : MIX(left, right, 0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    return high ? MIX(left, right, 8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 26, 27, 28, 29, 30, 31)
                : MIX(left, right, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23);
}

/* Interleaving the first half of the rows with the second, log2(count) times, transposes them. */
INLINE void transpose(lanes *rows, size_t count, size_t size)
{
    const int rounds = __builtin_ctzl(count);
    lanes mixed[VECTOR_BYTES];

#pragma GCC unroll 4
    for (int round = 0; round < rounds; round++) {
#pragma GCC unroll 16
        for (size_t row = 0; row < count; row++)
            mixed[row] = interleave(rows[row / 2], rows[row / 2 + count / 2], size, row % 2);
#pragma GCC unroll 16
        for (size_t row = 0; row < count; row++)
            rows[row] = mixed[row];
    }
}

INLINE size_t unshuffle_vectors(const char *planes, size_t count, size_t size, char *records)
{
    for (size_t at = 0; at + VECTOR_BYTES <= count; at += VECTOR_BYTES) {
        lanes rows[VECTOR_BYTES];

#pragma GCC unroll 16
        for (size_t plane = 0; plane < size; plane++)
            memcpy(&rows[plane], planes + plane * count + at, VECTOR_BYTES);
        transpose(rows, size, 1);
#pragma GCC unroll 16
        for (size_t row = 0; row < size; row++)
            memcpy(records + at * size + row * VECTOR_BYTES, &rows[row], VECTOR_BYTES);
    }
    return count - count % VECTOR_BYTES;
}

/*
 * For records of any size. Each gets a whole vector from each group of planes, and what is too much
 * lands on the records after it. So the last group goes first, and the last records are left over.
 */
static size_t unshuffle_groups(const char *planes, size_t count, size_t size, char *records)
{
    size_t done = 0;

    for (; done + TILE_RECORDS + VECTOR_BYTES <= count; done += TILE_RECORDS) {
        for (size_t group = (size - 1) / VECTOR_BYTES + 1; group-- > 0;) {
            for (size_t at = done; at < done + TILE_RECORDS; at += VECTOR_BYTES) {
                size_t first = group * VECTOR_BYTES;
                lanes rows[VECTOR_BYTES];

#pragma GCC unroll 16
                for (size_t row = 0; row < VECTOR_BYTES; row++)
                    memcpy(&rows[row], planes + min_u64(first + row, size - 1) * count + at,
                           VECTOR_BYTES);
                transpose(rows, VECTOR_BYTES, 1);
#pragma GCC unroll 16
                for (size_t row = 0; row < VECTOR_BYTES; row++)
                    memcpy(records + (at + row) * size + first, &rows[row], VECTOR_BYTES);
            }
        }
    }
    return done;
}

void hdf5_unshuffle(const char *planes, size_t count, size_t size, char *records)
{
    size_t done = size == 2   ? unshuffle_vectors(planes, count, 2, records)
                  : size == 4 ? unshuffle_vectors(planes, count, 4, records)
                  : size == 8 ? unshuffle_vectors(planes, count, 8, records)
                              : unshuffle_groups(planes, count, size, records);

    for (size_t plane = 0; plane < size; plane++)
        for (size_t at = done; at < count; at++)
            records[at * size + plane] = planes[plane * count + at];
}

INLINE void split_sized(const char *from, size_t stride, size_t count, size_t size,
                        char *const *values)
{
    const size_t width = VECTOR_BYTES / size;
    char *to[VECTOR_BYTES]; /* The compiler cannot know that the stores leave `values` alone. */
    size_t at = 0;

    memcpy((void *)to, (const void *)values, width * sizeof *to);
    for (; at + width <= count; at += width) {
        lanes rows[VECTOR_BYTES];

#pragma GCC unroll 4
        for (size_t row = 0; row < width; row++)
            memcpy(&rows[row], from + (at + row) * stride, VECTOR_BYTES);
        transpose(rows, width, size);
#pragma GCC unroll 4
        for (size_t member = 0; member < width; member++)
            memcpy(to[member] + at * size, &rows[member], VECTOR_BYTES);
    }
    for (; at < count; at++)
        for (size_t member = 0; member < width; member++)
            memcpy(to[member] + at * size, from + at * stride + member * size, size);
}

void hdf5_split_members(const char *from, size_t stride, size_t count, size_t size,
                        char *const *values)
{
    if (size == 4)
        split_sized(from, stride, count, 4, values);
    else
        split_sized(from, stride, count, 8, values);
}
