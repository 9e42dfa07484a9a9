/* Runs the right loop on a short run of values, and says whether its answer can be trusted. */
#ifndef COMPARE_SIMD_SPAN_H
#define COMPARE_SIMD_SPAN_H

#include "compare/simd/simd.h"

/* Long enough to hide a loop's set-up, short enough to judge again by the exact rule. */
enum {
    SPAN = 1024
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

/* What span_screen does for two spans of printed numbers. */
bool decimal_span_screen(const struct judge *judge, const struct decimal *golden,
                         const struct decimal *actual, size_t count, struct span_result *result,
                         uint8_t *wrong);

#endif
