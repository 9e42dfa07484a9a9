/* Runs the right loop on a short run of values, and says whether its answer can be trusted. */
#ifndef COMPARE_SIMD_SPAN_H
#define COMPARE_SIMD_SPAN_H

#include "compare/simd/simd.h"

/* Long enough to hide a loop's set-up, short enough to judge again by the exact rule. */
enum {
    SPAN = 1024,
    SKIM_BYTES = 8192, /* Each float32 lane then sums at most 256 squares, which keeps 5 digits. */
    SKIM_MULTIPLE = 64
};

/* One thread's. */
struct screener {
    const struct judge *judge;
    const struct simd *simd;
    const struct simd_loops *loops; /* NULL if only the exact rule serves these types. */
    bool widens;
    bool is_strict;
    bool expects_trouble; /* The last span needed the thorough screen, so the next likely does. */
};

struct span_result {
    unsigned wrong, unmeasured;
    double squares;
    uint64_t keys[MEASURE_COUNT]; /* The largest of each. */
};

struct screener screener_for(const struct judge *judge, const struct simd *simd);

/*
 * Screens up to SPAN values. Returns false if they must go to judge_value instead.
 * `wrong`, unless NULL, gets a byte for each value: not 0 for a mismatch.
 */
bool span_screen(struct screener *screener, const void *golden, const void *actual, size_t count,
                 struct span_result *result, uint8_t *wrong);

/* Outside this range the squares overflow, or lose digits to underflow. */
static inline bool squares_are_sound(const struct judge *judge, double largest_gap)
{
    double range = judge->single ? 1e15 : 1e140;

    return largest_gap == 0 || (largest_gap < range && largest_gap > 1 / range);
}

/*
 * Sets limits within which values pass and have no key above `keys`. Returns false if the judge's
 * values cannot be skimmed.
 */
bool skim_prepare(const struct screener *screener, const uint64_t keys[MEASURE_COUNT],
                  struct skim_limits *skim);

/*
 * Whether all of up to SKIM_BYTES of values, a multiple of SKIM_MULTIPLE, are within the limits.
 * If so, `squares` is the sum of their squared gaps; if not, they must be screened.
 */
bool skim_run(const struct screener *screener, const struct skim_limits *skim, const void *golden,
              const void *actual, size_t count, double *squares);

/* What span_screen does for two spans of printed numbers. */
bool decimal_span_screen(const struct judge *judge, const struct decimal *golden,
                         const struct decimal *actual, size_t count, struct span_result *result,
                         uint8_t *wrong);

#endif
