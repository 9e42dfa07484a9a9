/*
 * Vector loops, which make judging as fast as reading. They only screen: they settle the values
 * that are clearly inside or outside their limit, and leave the rest to the scalar rule, so no
 * result depends on the processor. Call them through span.h.
 *
 * screen.h, with skim.h, is the one template. instances.h includes it for each type, and
 * baseline.c, avx2.c and avx512.c include that for each instruction set. tests/c/simd.c holds them
 * all to the scalar rule.
 */
#ifndef COMPARE_SIMD_SIMD_H
#define COMPARE_SIMD_SIMD_H

#include "compare/rule/judge.h"

/* The loops take counts that are multiples of this. */
enum {
    SIMD_MULTIPLE = 16
};

/* What a loop learns about a span of values, in its working precision. */
struct screening {
    double gap, relative, share; /* The largest of each. */
    uint64_t ulps;
    double squares;    /* The sum of squared gaps. */
    unsigned doubtful; /* Values, or lanes, that this screen cannot decide. */
    /* Only from the thorough screen: */
    unsigned wrong;      /* Sure mismatches. */
    unsigned unmeasured; /* Those of them with a NaN or an infinity. */
};

/* A quotient rounds to at most `most` if, unrounded, it is at most `most + rounding`. */
struct quotient_limit {
    double most, rounding;
};

enum skim_mode {
    SKIM_SPARING_ZEROS, /* A golden of 0 has no relative error, so that limit does not apply. */
    SKIM_PLAINLY,       /* Any gap from a golden of 0 is beyond the relative limit. */
    /* As the first; and gap <= safe_gap, or gap / (offset + slope * |golden|) is within `share`. */
    SKIM_EACH_SHARE,
};

/* Values within all of these pass, and set no new largest error. skim.c works them out. */
struct skim_limits {
    uint64_t ulps;
    double gap;
    struct quotient_limit relative;
    bool across_zero; /* Floats within `ulps` of each other may well have unequal signs. */
    enum skim_mode mode;
    double safe_gap, offset, slope;
    struct quotient_limit share;
    /* For integers: from this magnitude on, any gap within `ulps` is within the rest. Or 0. */
    uint64_t safe_golden;
};

struct simd_loops {
    /* May be NULL. Whether all values are within the limits. Takes whole 64-byte lines. */
    bool (*skim)(const struct skim_limits *limits, const void *golden, const void *actual,
                 size_t count, double *squares);
    /* Assumes finite values; `squares` is not finite if there were others. */
    void (*screen)(const struct limits *limits, const void *golden, const void *actual,
                   size_t count, struct screening *result);
    /* Classifies each value. `wrong`, unless NULL, gets a byte each: not 0 for a sure mismatch. */
    void (*screen_thoroughly)(const struct limits *limits, const void *golden, const void *actual,
                              size_t count, struct screening *result, uint8_t *wrong);
    /* Floats become doubles, and integers 64 bits wide. */
    void (*widen)(const void *values, size_t count, void *wide);
    /* The largest finite magnitude. */
    long double (*peak)(const void *values, size_t count);
};

struct simd {
    const char *name;
    const struct simd_loops *types[DTYPE_BINARY_COUNT]; /* All NULL for "scalar". */
    const struct simd_loops *widened; /* For doubles, with ULPs of the narrower `grid`. */
    void (*swap_bytes)(void *values, size_t count, size_t size);
};

/* The sets that this processor can run, fastest first; NULL after the last, which is "scalar". */
const struct simd *simd_available(size_t position);

/* NULL unless this processor can run the named set. */
const struct simd *simd_find(const char *name);

/* Reverses each of `count` values of 1, 2, 4 or 8 bytes. */
void swap_bytes(void *values, size_t count, size_t size);

/* Rounding moves a share by far less than this. Closer to 1, the exact rule decides. */
static inline double screening_margin(bool single)
{
    return single ? 0x1p-19 : 0x1p-48;
}

/* The quick screen handles only distances below this many ULPs. */
static inline uint64_t quick_ulps(bool single)
{
    return UINT64_C(1) << (single ? 23 : 52);
}

extern const struct simd simd_baseline, simd_avx2, simd_avx512;

#endif
