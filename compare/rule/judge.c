#include "compare/rule/judge.h"

#include <math.h>
#include <string.h>

#include "base/status.h"
#include "compare/model/shape.h"
#include "compare/model/value.h"

/* The true gap is `size`, or slightly more if `rounded_down`. */
struct gap {
    long double size;
    bool rounded_down;
};

static long double larger(long double left, long double right)
{
    return left > right ? left : right;
}

static enum dtype narrower(enum dtype golden, enum dtype actual)
{
    if (dtype_is_integer(golden) || dtype_is_integer(actual))
        return dtype_is_integer(golden) ? golden : actual;
    return dtypes[actual].fraction_bits < dtypes[golden].fraction_bits ? actual : golden;
}

/* Whether the bounds and their reciprocals are well inside a precision's range. */
static bool bounds_suit(const struct tolerance *tolerance, long double floor, double range)
{
    const long double bounds[] = {floor, tolerance->rel, tolerance->atol, tolerance->rtol};

    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bounds[i] != 0 && (bounds[i] > range || bounds[i] < 1 / range))
            return false;
    return true;
}

/* Any bound that is not named here is left to the scalar rule. */
static bool screens_know(struct tolerance rest)
{
    rest.abs = rest.rel = rest.peak = rest.ulp = rest.digits = rest.atol = rest.rtol = 0;
    return tolerance_is_exact(&rest);
}

double round_down(bool single, long double bound)
{
    if (single)
        return (float)bound > bound ? nextafterf((float)bound, 0) : (float)bound;
    return (double)bound > bound ? nextafter((double)bound, 0) : (double)bound;
}

void judge_init(struct judge *judge, enum dtype golden_type, enum dtype actual_type,
                const struct tolerance *tolerance, struct strictness strict,
                const struct field_scale *scale)
{
    enum dtype grid = narrower(golden_type, actual_type);
    bool integers = dtype_is_integer(grid);
    long double floor = larger(tolerance->abs, tolerance->peak * scale->peak);

    if (integers)
        floor = larger(floor, tolerance->ulp);
    /* Bounds are doubles, as users compute them, unless that would overflow or underflow. */
    if (floor >= DBL_MIN && floor <= DBL_MAX)
        floor = (double)floor;

    *judge = (struct judge){golden_type, actual_type, *tolerance, *scale, .floor = floor};
    judge->can_screen = screens_know(*tolerance);
    judge->has_simd = judge->can_screen && golden_type < DTYPE_BINARY_COUNT &&
                      actual_type < DTYPE_BINARY_COUNT && bounds_suit(tolerance, floor, 1e305);
    judge->single = golden_type == actual_type && dtypes[golden_type].size <= sizeof(float) &&
                    bounds_suit(tolerance, floor, SINGLE_RANGE);
    judge->limits = (struct limits){
        .per_floor = 1 / (double)floor,
        .per_rel = 1 / tolerance->rel,
        .per_ulp = 1 / tolerance->ulp,
        .atol = tolerance->atol,
        .rtol = tolerance->rtol,
        .has_sum = tolerance->atol > 0 || tolerance->rtol > 0,
        .sure_below = round_down(judge->single, integers ? floorl(floor) + 1 : floor),
        .ulp = integers ? 0 : (uint64_t)tolerance->ulp,
        .grid = grid,
        .strict = strict,
    };
}

uint64_t judge_key(double error)
{
    uint64_t key;

    memcpy(&key, &error, sizeof key);
    return key;
}

uint64_t judge_share_key(double share, bool wrong)
{
    uint64_t key = judge_key(isnan(share) ? INFINITY : share), whole = judge_key(1);

    return wrong ? max_u64(key, whole + 1) : min_u64(key, whole);
}

bool bytes_equal(const struct bytes *golden, const struct bytes *actual)
{
    return golden->size == actual->size &&
           (golden->size == 0 || memcmp(golden->data, actual->data, golden->size) == 0);
}

static long double load(const struct judge *judge, enum dtype type, const void *value)
{
    return type == DTYPE_DECIMAL && dtype_is_integer(judge->limits.grid) ? decimal_wide(value)
                                                                         : value_load(type, value);
}

/* Knuth's two-sum recovers what the subtraction rounded away. */
static struct gap binary_gap(long double golden, long double actual)
{
    long double difference = actual - golden;
    long double golden_part = actual - difference;
    long double lost = (actual - (difference + golden_part)) + (golden_part - golden);

    return (struct gap){fabsl(difference), difference > 0 ? lost > 0 : lost < 0};
}

static long double scaled_bound(double offset, double factor, long double magnitude)
{
    if (factor == 0)
        return offset;

    double bound = offset + factor * (double)magnitude;
    return isnormal(bound) ? bound : offset + factor * magnitude;
}

static long double limit_at(const struct judge *judge, const void *golden, long double magnitude)
{
    const struct tolerance *tolerance = &judge->tolerance;
    long double limit = larger(judge->floor, scaled_bound(0, tolerance->rel, magnitude));

    limit = larger(limit, scaled_bound(tolerance->atol, tolerance->rtol, magnitude));
    if (tolerance->digits > 0)
        limit = larger(limit, precision_units(&judge->scale.printed, (uint64_t)tolerance->digits,
                                              (double)magnitude,
                                              judge->golden_type == DTYPE_DECIMAL ? golden : NULL));
    return limit;
}

long double judge_limit(const struct judge *judge, const void *golden)
{
    long double magnitude = fabsl(load(judge, judge->golden_type, golden));
    long double limit = limit_at(judge, golden, magnitude);

    if (judge->limits.ulp == 0 || !isfinite(magnitude))
        return limit;

    const struct dtype_info *grid = &dtypes[judge->limits.grid];
    int exponent = ilogbl(larger(magnitude, ldexpl(1, grid->min_exponent)));
    return larger(limit, ldexpl(judge->tolerance.ulp, exponent - grid->fraction_bits));
}

/* A double holds over twice a float's bits, so rounding its results gives float arithmetic. */
static double rounded(const struct judge *judge, double value)
{
    return judge->single ? (float)value : value;
}

double judge_product(const struct judge *judge, double left, double right)
{
    return rounded(judge, rounded(judge, left) * rounded(judge, right));
}

/* The share of the tolerance, by the same steps as in simd/screen.h. */
static double screened_share(const struct judge *judge, double gap, double magnitude, uint64_t ulps)
{
    const struct limits *limits = &judge->limits;
    double share = fmin(judge_product(judge, gap / magnitude, limits->per_rel),
                        judge_product(judge, gap, limits->per_floor));

    if (limits->has_sum) {
        double sum = rounded(judge, limits->atol) + judge_product(judge, limits->rtol, magnitude);

        share = fmin(share, rounded(judge, gap / rounded(judge, sum)));
    }
    return limits->ulp ? fmin(share, judge_product(judge, (double)ulps, limits->per_ulp)) : share;
}

static void rank(const struct judge *judge, long double golden, long double actual, uint64_t ulps,
                 struct value_result *result)
{
    bool has_simd = judge->has_simd;
    bool integers = has_simd && dtype_is_integer(judge->golden_type);
    double magnitude = rounded(judge, (double)fabsl(golden));
    double gap = rounded(judge, has_simd && !integers ? fabs((double)actual - (double)golden)
                                                      : (double)result->errors[MEASURE_ABS]);
    double share = has_simd ? screened_share(judge, gap, magnitude, ulps)
                            : (double)result->errors[MEASURE_SHARE];
    double relative = magnitude > 0 ? rounded(judge, gap / magnitude) : 0;

    /* The vector loops leave alone what overflows their precision. */
    if (isinf(gap) || isinf(relative))
        relative = (double)result->errors[MEASURE_REL];
    if (isinf(gap))
        gap = (double)result->errors[MEASURE_ABS];
    result->keys[MEASURE_ABS] = integers ? ulps : judge_key(gap);
    result->keys[MEASURE_REL] =
        judge_key(has_simd ? relative : (double)result->errors[MEASURE_REL]);
    result->keys[MEASURE_ULP] = ulps;
    result->keys[MEASURE_SHARE] = judge_share_key(share, result->wrong);
}

static bool non_finite_match(const struct judge *judge, const void *golden, const void *actual)
{
    const struct strictness *strict = &judge->limits.strict;
    long double expected = value_load(judge->golden_type, golden);
    long double found = value_load(judge->actual_type, actual);

    if (!isnan(expected) || !isnan(found))
        return expected == found;
    return !strict->fail_on_nan &&
           (!strict->nan_payloads || value_nan_bits(judge->golden_type, golden) ==
                                         value_nan_bits(judge->actual_type, actual));
}

static uint64_t count_ulps(const struct judge *judge, long double golden, long double actual,
                           long double gap)
{
    if (!dtype_is_integer(judge->limits.grid))
        return value_ulps(judge->limits.grid, golden, actual);
    return gap >= 0x1p64L ? UINT64_MAX : (uint64_t)gap;
}

void judge_value(const struct judge *judge, const void *golden, const void *actual,
                 struct value_result *result)
{
    *result = (struct value_result){0};
    if (judge->golden_type == DTYPE_BYTES) {
        result->wrong = !bytes_equal(golden, actual);
        return;
    }

    long double expected = load(judge, judge->golden_type, golden);
    long double found = load(judge, judge->actual_type, actual);
    if (!isfinite(expected) || !isfinite(found)) {
        result->wrong = !non_finite_match(judge, golden, actual);
        return;
    }

    struct gap gap = judge->golden_type == DTYPE_DECIMAL && judge->actual_type == DTYPE_DECIMAL
                         ? (struct gap){decimal_gap(golden, actual), false}
                         : binary_gap(expected, found);
    if (gap.size == 0) {
        result->wrong = judge->limits.strict.signed_zeros && !signbit(expected) != !signbit(found);
        result->measured = !result->wrong;
        return;
    }

    long double magnitude = fabsl(expected), limit = limit_at(judge, golden, magnitude);
    uint64_t ulps = count_ulps(judge, expected, found, gap.size), ulp_bound = judge->limits.ulp;
    bool within = gap.size < limit || (gap.size == limit && !gap.rounded_down);
    long double share = limit > 0 ? gap.size / limit : INFINITY;

    if (ulp_bound > 0) {
        /* Large integers in text differ by less than a double can count. */
        bool countable = expected != found;

        within |= countable && ulps <= ulp_bound;
        share = countable ? fminl(share, (long double)ulps / (long double)ulp_bound) : share;
    }
    result->wrong = !within;
    result->measured = true;
    result->errors[MEASURE_ABS] = gap.size;
    result->errors[MEASURE_REL] = magnitude > 0 ? gap.size / magnitude : 0;
    result->errors[MEASURE_ULP] = (long double)ulps;
    result->errors[MEASURE_SHARE] = share;
    rank(judge, expected, found, ulps, result);
}
