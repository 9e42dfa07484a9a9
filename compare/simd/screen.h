/*
 * The vector loops for one type. Included once for each, with these defined:
 *
 *   NAME        the instance's name
 *   STORED      the C type that holds one value's bits
 *   BITS        its width
 *   WIDTH       32 or 64: the lane width, and so the working precision
 *   and one of  INTEGER, NATIVE_FLOAT, WIDENED_FLOAT, or SMALL_FLOAT with its layout:
 *               fraction bits, exponent bias, first magnitude that is not finite
 *
 * judge.c is the specification, and repeats the rounding steps of the share.
 */
#define FN(name) JOIN(name##_, NAME)
#define WIDE(name) JOIN(name, WIDTH)
#define LANES WIDE(LANES)
#define NUMBER WIDE(number)
#define REALS WIDE(reals)
#define INTS WIDE(ints)
#define WORDS WIDE(words)
#define IS_SIGNED ((STORED)-1 < 1)
#define LARGEST ((NUMBER)(WIDTH == 32 ? FLT_MAX : DBL_MAX))
#define NO_SIGN JOIN(JOIN(INT, WIDTH), _MAX)
#define WORD JOIN(JOIN(uint, WIDTH), _t)
#define IS_NAN(reals) ((INTS)MAGNITUDE(reals) > (INTS)((REALS){0} + INFINITY))
#define MAGNITUDE(reals) ((REALS)((INTS)(reals)&NO_SIGN))

/* `ordinal` numbers the type's values in order, so its differences count ULPs. */
struct FN(lanes) {
    REALS value; /* For integers, only its magnitude counts. */
    INTS ordinal;
};

INLINE INTS FN(negate_where)(INTS mask, INTS values)
{
    return (INTS)((WORDS)(values ^ mask) - (WORDS)mask);
}

INLINE WORDS FN(distance)(INTS from, INTS to)
{
    return (WORDS)FN(negate_where)(from > to, (INTS)((WORDS)to - (WORDS)from));
}

INLINE REALS FN(to_reals)(WORDS words)
{
    /* Narrow types cannot reach the sign bit, and the signed conversion is one instruction. */
    return sizeof(STORED) < 4 ? __builtin_convertvector((INTS)words, REALS) : WIDE(to_reals)(words);
}

INLINE INTS FN(load_bits)(const STORED *stored)
{
    INTS bits;

#if WIDTH == 32
    if (sizeof(STORED) < 4)
        return extend(stored, sizeof(STORED), IS_SIGNED);
#endif
    memcpy(&bits, stored, sizeof bits);
    return bits;
}

INLINE struct FN(lanes) FN(load)(const STORED *stored, const struct dtype_info *grid)
{
    INTS bits = FN(load_bits)(stored);

    (void)grid;
#if defined INTEGER
    if (IS_SIGNED && WIDTH == 32)
        return (struct FN(lanes)){__builtin_convertvector(bits, REALS), bits};
    if (IS_SIGNED)
        return (struct FN(lanes)){FN(to_reals)((WORDS)FN(negate_where)(bits < 0, bits)), bits};
    return (struct FN(lanes)){FN(to_reals)((WORDS)bits), bits ^ ~NO_SIGN};
#elif defined NATIVE_FLOAT
    return (struct FN(lanes)){(REALS)bits, FN(negate_where)(bits < 0, bits & NO_SIGN)};
#elif defined WIDENED_FLOAT
    /* Normals drop low bits, to nearest even. Subnormals round when added to a power of two. */
    int dropped = 52 - grid->fraction_bits;
    uint64_t below = (uint64_t)grid->min_exponent + 1022;
    WORDS magnitude = (WORDS)(bits & NO_SIGN),
          pivot = (WORDS){0} + ((below + 1 + (uint64_t)dropped) << 52);
    WORDS nudged = magnitude + ((UINT64_C(1) << (dropped - 1)) - 1) + (magnitude >> dropped & 1);
    WORDS normal = (nudged >> dropped) - (below << grid->fraction_bits);
    WORDS subnormal = (WORDS)((REALS)magnitude + (REALS)pivot) - pivot;
    INTS position = SELECT(INTS, (INTS)magnitude < (int64_t)((below + 1) << 52), subnormal, normal);

    return (struct FN(lanes)){(REALS)bits, FN(negate_where)(bits < 0, position)};
#else
    const int layout[] = {SMALL_FLOAT};
    const int fraction_bits = layout[0], bias = layout[1], first_special = layout[2];
    INTS magnitude = bits & ((1 << (8 * sizeof(STORED) - 1)) - 1);
    INTS value = (magnitude << (23 - fraction_bits)) + ((127 - bias) << 23);

    if (bias != 127) { /* bfloat16 has float32's exponents, so the shift is all it needs. */
        float step = 1.0F / (float)(1U << ((bias + fraction_bits - 1) & 31));
        REALS subnormal = __builtin_convertvector(magnitude, REALS) * step;

        value = SELECT(INTS, (magnitude >> fraction_bits) == 0, subnormal, value);
        value |= (magnitude >= first_special) & 0x7F800000;
    }
    return (struct FN(lanes)){(REALS)(value | (bits & ~NO_SIGN)),
                              FN(negate_where)(bits < 0, magnitude)};
#endif
}

INLINE NUMBER FN(largest)(REALS reals)
{
    NUMBER largest = reals[0];

    for (int lane = 1; lane < LANES; lane++)
        largest = reals[lane] > largest ? reals[lane] : largest;
    return largest;
}

/* Faster than to_reals, for words below quick_ulps. */
INLINE REALS FN(small_to_reals)(WORDS words)
{
#if WIDTH == 32
    return __builtin_convertvector((INTS)words, REALS);
#else
    return (REALS)(words | UINT64_C(0x4330000000000000)) - 0x1p52;
#endif
}

/* The flags are constants where the quick screen inlines this, and drop the code they guard. */
INLINE void FN(screen_with)(const struct limits *limits, const STORED *golden, const STORED *actual,
                            size_t count, struct screening *result, uint8_t *wrong_bytes,
                            bool thorough, bool by_ulp, bool by_sum)
{
    const struct dtype_info grid = dtypes[limits->grid];
    const NUMBER per_floor = (NUMBER)limits->per_floor, per_rel = (NUMBER)limits->per_rel;
    const NUMBER atol = (NUMBER)limits->atol, rtol = (NUMBER)limits->rtol;
    const NUMBER per_ulp = (NUMBER)limits->per_ulp, sure_below = (NUMBER)limits->sure_below;
    const NUMBER margin = (NUMBER)screening_margin(WIDTH == 32);
    const WORD ulp_bound = (WORD)limits->ulp == limits->ulp ? (WORD)limits->ulp : (WORD)-1;
    const INTS nan_is_doubtful =
        (INTS){0} - (limits->strict.fail_on_nan || limits->strict.nan_payloads);
    const INTS zero_is_doubtful = (INTS){0} - (int)limits->strict.signed_zeros;
    REALS max_gap = {0}, max_relative = {0}, max_share = {0}, squares = {0};
    WORDS max_ulps = {0}, any_ulps = {0};
    INTS wrong_count = {0}, unmeasured_count = {0}, doubtful_count = {0};

    for (size_t at = 0; at < count; at += LANES) {
        struct FN(lanes) expected = FN(load)(golden + at, &grid);
        struct FN(lanes) found = FN(load)(actual + at, &grid);
        WORDS ulps = FN(distance)(expected.ordinal, found.ordinal);
        REALS magnitude = MAGNITUDE(expected.value);
        INTS unmeasured = {0}, doubtful = {0};
#ifdef INTEGER
        REALS gap = thorough ? FN(to_reals)(ulps) : FN(small_to_reals)(ulps);

        (void)nan_is_doubtful, (void)zero_is_doubtful;
#else
        REALS gap = MAGNITUDE(found.value - expected.value);

#ifdef NATIVE_FLOAT
        if (!thorough) /* Right for equal signs, and over quick_ulps for unequal ones. */
            ulps = FN(distance)((INTS)expected.value, (INTS)found.value);
#endif
        if (thorough) {
            INTS finite = (magnitude <= LARGEST) & (MAGNITUDE(found.value) <= LARGEST);
            INTS equal = expected.value == found.value;
            INTS both_nan = IS_NAN(expected.value) & IS_NAN(found.value);

            unmeasured = ~(finite | equal | both_nan);
            doubtful = (both_nan & nan_is_doubtful) |
                       (equal & ((INTS)expected.value != (INTS)found.value) & zero_is_doubtful);
            gap = (REALS)((INTS)gap & finite);
            ulps &= (WORDS)finite;
        }
#endif
        /* Only a gap of 0 gives NaN here, and no maximum takes it. */
        REALS relative = gap / magnitude;
        REALS share = WIDE(min)(relative * per_rel, gap * per_floor);

        if (by_sum)
            share = WIDE(min)(gap / (atol + rtol * magnitude), share);
        if (by_ulp)
            share = WIDE(min)((thorough ? FN(to_reals)(ulps) : FN(small_to_reals)(ulps)) * per_ulp,
                              share);
        max_gap = WIDE(max)(gap, max_gap);
        max_relative = WIDE(max)((REALS)((INTS)relative & (magnitude > 0)), max_relative);
        max_share = WIDE(max)(share, max_share);
        squares += gap * gap;
        if (!thorough) {
            /* Small integers order like the reals with the same bits, whose maximum is cheaper. */
            max_ulps = (WORDS)WIDE(max)((REALS)ulps, (REALS)max_ulps);
            any_ulps |= ulps;
            continue;
        }
        max_ulps = WIDE(max_words)(ulps, max_ulps);

        INTS right = (gap == 0) | (share < 1 - margin) | (gap < sure_below);
        if (by_ulp)
            right |= ulps <= ulp_bound;
        INTS wrong = unmeasured | (~right & (share > 1 + margin));

        /* Masks are -1, so subtracting them counts. */
        wrong_count -= wrong;
        unmeasured_count -= unmeasured;
        doubtful_count -= doubtful | ~(right | wrong);
        if (wrong_bytes) {
            VECTOR(int8_t, LANES) bytes = __builtin_convertvector(wrong, VECTOR(int8_t, LANES));

            memcpy(wrong_bytes + at, &bytes, sizeof bytes);
        }
    }

    struct screening folded = {.gap = FN(largest)(max_gap),
                               .relative = FN(largest)(max_relative),
                               .share = FN(largest)(max_share)};
    for (int lane = 0; lane < LANES; lane++) {
        folded.ulps = folded.ulps > max_ulps[lane] ? folded.ulps : max_ulps[lane];
        folded.squares += squares[lane];
        folded.wrong += (unsigned)wrong_count[lane];
        folded.unmeasured += (unsigned)unmeasured_count[lane];
        folded.doubtful +=
            (unsigned)doubtful_count[lane] + (any_ulps[lane] >= quick_ulps(WIDTH == 32));
    }
    *result = folded;
}

static TARGET void FN(screen)(const struct limits *limits, const void *golden, const void *actual,
                              size_t count, struct screening *result)
{
    if (limits->ulp)
        FN(screen_with)(limits, golden, actual, count, result, NULL, false, true, limits->has_sum);
    else if (limits->has_sum)
        FN(screen_with)(limits, golden, actual, count, result, NULL, false, false, true);
    else
        FN(screen_with)(limits, golden, actual, count, result, NULL, false, false, false);
}

static TARGET void FN(screen_thoroughly)(const struct limits *limits, const void *golden,
                                         const void *actual, size_t count, struct screening *result,
                                         uint8_t *wrong)
{
    FN(screen_with)
    (limits, golden, actual, count, result, wrong, true, limits->ulp != 0, limits->has_sum);
}

static TARGET void FN(widen)(const void *values, size_t count, void *wide)
{
    const STORED *stored = values;

    for (size_t at = 0; at < count; at += LANES) {
#ifdef INTEGER
        VECTOR(STORED, LANES) narrow;

        memcpy(&narrow, stored + at, sizeof narrow);
        VECTOR(int64_t, LANES) lanes = __builtin_convertvector(narrow, VECTOR(int64_t, LANES));
#else
        VECTOR(double, LANES)
        lanes = __builtin_convertvector(FN(load)(stored + at, &dtypes[DTYPE_F32]).value,
                                        VECTOR(double, LANES));
#endif
        memcpy((uint64_t *)wide + at, &lanes, sizeof lanes);
    }
}

static TARGET long double FN(peak)(const void *values, size_t count)
{
    const STORED *stored = values;
#ifdef INTEGER
    WORDS peaks = {0};
#else
    REALS peaks = {0};
#endif

    for (size_t at = 0; at < count; at += LANES) {
#ifdef INTEGER
        INTS bits = FN(load_bits)(stored + at);

        peaks =
            WIDE(max_words)((WORDS)(IS_SIGNED ? FN(negate_where)(bits < 0, bits) : bits), peaks);
#else
        REALS magnitude = MAGNITUDE(FN(load)(stored + at, &dtypes[DTYPE_F32]).value);

        peaks = WIDE(max)((REALS)((INTS)magnitude & (magnitude <= LARGEST)), peaks);
#endif
    }
    for (int lane = 1; lane < LANES; lane++)
        peaks[0] = peaks[lane] > peaks[0] ? peaks[lane] : peaks[0];
    return (long double)peaks[0];
}

/* The skim needs a fused multiply-add. */
#if defined INTRINSIC && !defined WIDENED_FLOAT
#include "compare/simd/skim.h"
#endif

static const struct simd_loops FN(simd) = {
    .screen = FN(screen),
    .screen_thoroughly = FN(screen_thoroughly),
    .widen = FN(widen),
    .peak = FN(peak),
#if defined INTRINSIC && !defined WIDENED_FLOAT
    .skim = FN(skim),
#endif
};

#undef NAME
#undef STORED
#undef BITS
#undef WIDTH
#undef INTEGER
#undef NATIVE_FLOAT
#undef WIDENED_FLOAT
#undef SMALL_FLOAT
