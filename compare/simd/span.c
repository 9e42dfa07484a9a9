#include "compare/simd/span.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

struct span_buffers {
    alignas(64) uint64_t padded[SPAN], wide[SPAN];
};

static const struct simd_loops *wide_loops(const struct judge *judge, const struct simd *simd)
{
    enum dtype golden = judge->golden_type, actual = judge->actual_type;

    if (!dtype_is_integer(golden))
        return simd->widened;
    if (!dtype_is_signed_integer(golden) && !dtype_is_signed_integer(actual))
        return simd->types[DTYPE_U64];
    /* No 64-bit type holds both a u64 and a negative number. */
    return golden == DTYPE_U64 || actual == DTYPE_U64 ? NULL : simd->types[DTYPE_I64];
}

struct screener screener_for(const struct judge *judge, const struct simd *simd)
{
    const struct strictness *strict = &judge->limits.strict;
    enum dtype type = judge->golden_type;
    struct screener screener = {.judge = judge, .simd = simd};

    screener.is_strict = strict->fail_on_nan || strict->signed_zeros || strict->nan_payloads;
    if (!judge->has_simd)
        return screener;
    screener.widens = type != judge->actual_type || (dtypes[type].size < 8 && !judge->single);
    screener.loops = screener.widens ? wide_loops(judge, simd) : simd->types[type];
    return screener;
}

/* Pads with zeros, which match and add no error, and widens if the loops need it. */
static const void *prepare(const struct screener *screener, enum dtype type, const void *values,
                           size_t count, size_t padded_count, struct span_buffers *buffers)
{
    size_t size = dtypes[type].size;

    if (count < padded_count) {
        memcpy(buffers->padded, values, count * size);
        memset((char *)buffers->padded + count * size, 0, (padded_count - count) * size);
        values = buffers->padded;
    }
    if (!screener->widens || size == 8)
        return values;
    screener->simd->types[type]->widen(values, padded_count, buffers->wide);
    return buffers->wide;
}

static bool surely_passes(const struct judge *judge, const struct screening *screening)
{
    const struct limits *limits = &judge->limits;

    return isfinite(screening->squares) && !screening->doubtful &&
           (screening->share < 1 - screening_margin(judge->single) ||
            screening->gap < limits->sure_below || (limits->ulp && screening->ulps <= limits->ulp));
}

bool span_screen(struct screener *screener, const void *golden, const void *actual, size_t count,
                 struct span_result *result, uint8_t *wrong)
{
    const struct judge *judge = screener->judge;
    const struct limits *limits = &judge->limits;

    /* The "scalar" set has no vector loops, and takes no short cut here either. */
    if (judge->golden_type == DTYPE_DECIMAL && judge->actual_type == DTYPE_DECIMAL &&
        screener->simd->widened)
        return decimal_span_screen(judge, golden, actual, count, result, wrong);
    if (!screener->loops)
        return false;
    *result = (struct span_result){0};
    if (wrong)
        memset(wrong, 0, count);
    if (judge->golden_type == judge->actual_type && !limits->strict.fail_on_nan &&
        memcmp(golden, actual, count * dtypes[judge->golden_type].size) == 0)
        return true;

    size_t padded = (count + SIMD_MULTIPLE - 1) / SIMD_MULTIPLE * SIMD_MULTIPLE;
    struct span_buffers buffers[2];
    struct screening screening;
    bool thorough = screener->is_strict || screener->expects_trouble;

    golden = prepare(screener, judge->golden_type, golden, count, padded, &buffers[0]);
    actual = prepare(screener, judge->actual_type, actual, count, padded, &buffers[1]);
    if (!thorough) {
        screener->loops->screen(limits, golden, actual, padded, &screening);
        thorough = !surely_passes(judge, &screening);
    }
    if (thorough) {
        uint8_t marks[SPAN];

        screener->loops->screen_thoroughly(limits, golden, actual, padded, &screening,
                                           wrong ? marks : NULL);
        screener->expects_trouble =
            screening.wrong > 0 || screening.ulps >= quick_ulps(judge->single);
        if (wrong)
            memcpy(wrong, marks, count);
    }
    if (screening.doubtful || isinf(screening.relative) || !squares_are_sound(judge, screening.gap))
        return false;

    bool measured_wrong = screening.wrong > screening.unmeasured;
    *result = (struct span_result){screening.wrong, screening.unmeasured, screening.squares, {0}};
    result->keys[MEASURE_ABS] =
        dtype_is_integer(judge->golden_type) ? screening.ulps : judge_key(screening.gap);
    result->keys[MEASURE_REL] = judge_key(screening.relative);
    result->keys[MEASURE_ULP] = screening.ulps;
    result->keys[MEASURE_SHARE] =
        judge_key(measured_wrong || screening.share < 1 ? screening.share : 1);
    return true;
}
