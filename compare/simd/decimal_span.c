#include "compare/simd/span.h"

#include <float.h>
#include <math.h>

#include "compare/model/shape.h"

struct screen {
    const struct judge *judge;
    double floor;
    double gap, relative, share; /* The largest of each, among the values cleared here. */
    uint64_t ulps;
    int first_place; /* Of the latest golden number, whose `digits` bound is `units`. */
    double units;
};

static double larger(double left, double right)
{
    return left > right ? left : right;
}

/* decimal_gap, if 64-bit integers and one division can give it. Else negative. */
static double plain_gap(const struct decimal *golden, const struct decimal *actual)
{
    int place = golden->exponent < actual->exponent ? golden->exponent : actual->exponent;
    int shifts[] = {golden->exponent - place, actual->exponent - place};
    uint64_t expected, found;

    if ((golden->tail | actual->tail) || place > 0 || place < -MAX_TENS ||
        shifts[0] + shifts[1] > MAX_TENS || !signbit(golden->value) != !signbit(actual->value) ||
        !isfinite(golden->value + actual->value) ||
        __builtin_mul_overflow(golden->digits, powers_of_ten[shifts[0]], &expected) ||
        __builtin_mul_overflow(actual->digits, powers_of_ten[shifts[1]], &found))
        return -1;

    uint64_t units = max_u64(expected, found) - min_u64(expected, found);
    if (units >> DBL_MANT_DIG || (golden->value == actual->value && units))
        return -1;
    return (double)(int64_t)units / (double)powers_of_ten[-place];
}

/* Keeps the quotient as the exact rule rounds it, if it may be the largest. */
static void keep_quotient(double *largest, double gap, double divisor)
{
    if (gap >= *largest * divisor * (1 - screening_margin(false)))
        *largest = larger(*largest, (double)((long double)gap / divisor));
}

/* Whether the value surely passes. If so, its errors are noted. */
static bool clears(struct screen *screen, const struct decimal *golden,
                   const struct decimal *actual, double *squares)
{
    const struct judge *judge = screen->judge;
    const struct tolerance *tolerance = &judge->tolerance;
    double gap = plain_gap(golden, actual), magnitude = fabs(golden->value);

    if (gap <= 0 || magnitude == 0)
        return gap == 0;
    if (tolerance->digits > 0 && screen->first_place != golden->exponent + golden->significant) {
        screen->first_place = golden->exponent + golden->significant;
        screen->units = (double)precision_units(&judge->scale.printed, (uint64_t)tolerance->digits,
                                                magnitude, golden);
    }

    double limit =
        larger(larger(screen->floor, screen->units),
               larger(tolerance->rel * magnitude, tolerance->atol + tolerance->rtol * magnitude));
    if (gap > limit || limit >= 0x1p53) /* Beyond that, the exact limit need not be a double. */
        return false;

    uint64_t expected = judge_key(magnitude), found = judge_key(fabs(actual->value));
    screen->ulps = max_u64(screen->ulps, max_u64(expected, found) - min_u64(expected, found));
    screen->gap = larger(screen->gap, gap);
    keep_quotient(&screen->relative, gap, magnitude);
    keep_quotient(&screen->share, gap, limit);
    *squares += gap * gap;
    return true;
}

static void keep_keys(struct span_result *result, const uint64_t keys[MEASURE_COUNT])
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        result->keys[measure] = max_u64(result->keys[measure], keys[measure]);
}

bool decimal_span_screen(const struct judge *judge, const struct decimal *golden,
                         const struct decimal *actual, size_t count, struct span_result *result,
                         uint8_t *wrong)
{
    struct screen screen = {judge, (double)judge->floor, .first_place = INT32_MIN};
    double squares = 0;

    if (judge->limits.ulp || !judge->can_screen)
        return false;
    *result = (struct span_result){0};
    for (size_t at = 0; at < count; at++) {
        struct value_result exact;

        if (wrong)
            wrong[at] = 0;
        if (clears(&screen, &golden[at], &actual[at], &squares))
            continue;
        judge_value(judge, &golden[at], &actual[at], &exact);

        long double square = exact.errors[MEASURE_ABS] * exact.errors[MEASURE_ABS];
        if (exact.errors[MEASURE_ABS] != 0 && !(square > 1e-280 && square < 1e280))
            return false;
        squares += (double)square;
        result->wrong += exact.wrong;
        result->unmeasured += exact.wrong && !exact.measured;
        keep_keys(result, exact.keys);
        if (wrong)
            wrong[at] = exact.wrong;
    }
    result->squares = squares;
    keep_keys(result, (uint64_t[MEASURE_COUNT]){[MEASURE_ABS] = judge_key(screen.gap),
                                                [MEASURE_REL] = judge_key(screen.relative),
                                                [MEASURE_ULP] = screen.ulps,
                                                [MEASURE_SHARE] = judge_key(screen.share)});
    return true;
}
