/*
 * Sets the limits for skimming. Once a field's first values have set its largest errors, nearly all
 * later values pass and set no new one, and showing that is much cheaper than measuring them.
 */
#include <math.h>
#include <string.h>

#include "compare/model/shape.h"
#include "compare/simd/span.h"

/* Quotients in this range, and their rounding errors, stay normal when the skim scales them. */
static const double LEAST_QUOTIENT = 1e-25, MOST_QUOTIENT = 1e15;

/* A 32-bit lane holds the sum of 512 squares of such gaps, which is all that one skim gives it. */
enum {
    MAX_INTEGER_GAP = 2048
};

static double from_key(uint64_t key)
{
    double error;

    memcpy(&error, &key, sizeof error);
    return error;
}

static double next_towards(bool single, double value, double goal)
{
    return single ? nextafterf((float)value, (float)goal) : nextafter(value, goal);
}

/* The largest error whose share, as the screen rounds it, is at most `share`. */
static double largest_within(const struct judge *judge, double share, double per_bound)
{
    if (isinf(per_bound) || share < LEAST_QUOTIENT)
        return 0;

    double error =
        round_down(judge->single, share / per_bound * (1 + 0x1p-51 + 0x1p-22 * judge->single));
    while (judge_product(judge, error, per_bound) > share)
        error = next_towards(judge->single, error, 0);
    return error;
}

/* Values of a narrow type often tie with the largest quotient, so its rounding must be allowed. */
static struct quotient_limit quotient_limit(bool single, double most)
{
    if (most < LEAST_QUOTIENT)
        return (struct quotient_limit){0};
    most = round_down(single, fmin(most, MOST_QUOTIENT));
    return (struct quotient_limit){most,
                                   (next_towards(single, most, INFINITY) - most) * (0.5 - 0x1p-16)};
}

/*
 * A value is safe if it surely passes and its share is no new largest. Where that follows from the
 * other limits, perhaps after lowering one, the loop need not test it for each value.
 */
static void limit_share(const struct judge *judge, double largest, struct skim_limits *skim)
{
    const struct limits *limits = &judge->limits;
    double share = fmin(largest, 1 - 2 * screening_margin(judge->single));
    double safe_relative = largest_within(judge, share, limits->per_rel);
    uint64_t safe_ulps = largest >= 1 || !limits->ulp
                             ? limits->ulp
                             : (uint64_t)largest_within(judge, share, limits->per_ulp);

    skim->safe_gap = largest_within(judge, share, limits->per_floor);
    if (largest >= 1)
        skim->safe_gap = fmax(skim->safe_gap, next_towards(judge->single, limits->sure_below, 0));
    if (skim->gap <= skim->safe_gap || skim->ulps <= safe_ulps)
        return;
    if (limits->has_sum || (judge->floor > 0 && judge->tolerance.rel > 0)) {
        skim->mode = SKIM_EACH_SHARE;
        skim->offset = limits->has_sum ? limits->atol : 0;
        skim->slope = limits->has_sum ? limits->rtol : 1;
        skim->share = quotient_limit(judge->single, limits->has_sum ? share : safe_relative);
    } else if (judge->tolerance.rel > 0) {
        skim->mode = SKIM_PLAINLY;
        if (safe_relative < skim->relative.most)
            skim->relative = quotient_limit(judge->single, safe_relative);
    } else if (judge->floor > 0) {
        skim->gap = skim->safe_gap;
    } else {
        skim->ulps = safe_ulps;
    }
}

/* Rounding keeps order, so a larger golden or a smaller gap gives no larger quotient. */
static uint64_t safe_golden(const struct judge *judge, const struct skim_limits *skim)
{
    double gap = (double)skim->ulps, most = skim->relative.most;

    if (skim->mode == SKIM_EACH_SHARE || gap > MAX_INTEGER_GAP || gap >= most * 0x1p62)
        return 0;

    double least = round_down(judge->single, fmax(1, floor(gap / most)));
    while (judge_product(judge, gap / least, 1) > most)
        least = ceil(next_towards(judge->single, least, INFINITY));
    return (uint64_t)least;
}

bool skim_prepare(const struct screener *screener, const uint64_t keys[MEASURE_COUNT],
                  struct skim_limits *skim)
{
    const struct judge *judge = screener->judge;
    bool integers = dtype_is_integer(judge->golden_type);

    if (!screener->loops || !screener->loops->skim || screener->widens ||
        judge->limits.strict.signed_zeros || !keys[MEASURE_ABS])
        return false;
    *skim = (struct skim_limits){
        .ulps = keys[MEASURE_ULP],
        .gap = integers ? (double)min_u64(keys[MEASURE_ABS], quick_ulps(judge->single) - 1)
                        : round_down(judge->single, from_key(keys[MEASURE_ABS])),
        .relative = quotient_limit(judge->single, from_key(keys[MEASURE_REL])),
    };
    if (!squares_are_sound(judge, skim->gap))
        return false;
    limit_share(judge, from_key(keys[MEASURE_SHARE]), skim);
    if (integers) {
        skim->ulps = min_u64(skim->ulps, (uint64_t)skim->gap);
        skim->safe_golden = safe_golden(judge, skim);
    }
    skim->across_zero = skim->ulps >> dtypes[judge->golden_type].fraction_bits;
    return skim->gap > 0 && skim->ulps > 0;
}

bool skim_run(const struct screener *screener, const struct skim_limits *skim, const void *golden,
              const void *actual, size_t count, double *squares)
{
    const struct judge *judge = screener->judge;

    *squares = 0;
    return (!judge->limits.strict.fail_on_nan &&
            memcmp(golden, actual, count * dtypes[judge->golden_type].size) == 0) ||
           screener->loops->skim(skim, golden, actual, count, squares);
}
