#include "compare/rule/modulus.h"

#include <math.h>

#include "compare/model/value.h"

bool modulus_init(struct modulus *modulus, const struct judge *judge)
{
    struct tolerance others = judge->tolerance;

    if (others.atol == 0 && others.rtol == 0)
        return false;
    modulus->atol = others.atol;
    modulus->rtol = others.rtol;
    others.atol = others.rtol = 0;
    judge_init(&modulus->parts, judge->golden_type, judge->actual_type, &others,
               judge->limits.strict, &judge->scale);
    return true;
}

struct modulus_error modulus_measure(const struct modulus *modulus, const void *golden,
                                     const void *actual)
{
    const struct judge *judge = &modulus->parts;
    long double gap = 0, magnitude = 0;

    for (size_t part = 0; part < 2; part++) {
        struct number_pair numbers =
            load_number_pair(judge->golden_type, golden, judge->actual_type, actual, part);

        if (isnan(numbers.gap))
            continue;
        gap = hypotl(gap, numbers.gap);
        magnitude = hypotl(magnitude, numbers.golden);
    }
    return (struct modulus_error){gap, modulus->atol + modulus->rtol * magnitude};
}

void modulus_judge(const struct modulus *modulus, const void *golden, const void *actual,
                   size_t part, struct value_result *result)
{
    const struct judge *judge = &modulus->parts;

    judge_value(judge, dtype_at(judge->golden_type, golden, part),
                dtype_at(judge->actual_type, actual, part), result);
    if (result->errors[MEASURE_ABS] == 0)
        return;

    struct modulus_error error = modulus_measure(modulus, golden, actual);
    long double share = error.limit > 0 ? error.gap / error.limit : INFINITY;

    result->wrong &= error.gap > error.limit;
    if (share < result->errors[MEASURE_SHARE]) {
        result->errors[MEASURE_SHARE] = share;
        result->keys[MEASURE_SHARE] = judge_share_key((double)share, result->wrong);
    }
}

static double load_part(enum dtype type, const void *values, size_t at)
{
    return type == DTYPE_F32   ? ((const float *)values)[at]
           : type == DTYPE_F64 ? ((const double *)values)[at]
                               : NAN;
}

bool modulus_all_pass(const struct modulus *modulus, const void *golden, const void *actual,
                      size_t count, double *share)
{
    const enum dtype types[] = {modulus->parts.golden_type, modulus->parts.actual_type};

    for (size_t at = 0; at < 2 * count; at += 2) {
        double real = load_part(types[0], golden, at), imag = load_part(types[0], golden, at + 1);
        double real_gap = load_part(types[1], actual, at) - real;
        double imag_gap = load_part(types[1], actual, at + 1) - imag;
        double square = real * real + imag * imag;
        double gap_square = real_gap * real_gap + imag_gap * imag_gap;
        double record = *share * (modulus->atol + modulus->rtol * sqrt(square));

        /* Most are far below the largest so far, which doubles show if no square leaves their
         * range. */
        if ((gap_square < 0.999999 * record * record && gap_square > 1e-290 && square < 1e290) ||
            (real_gap == 0 && imag_gap == 0))
            continue;

        struct modulus_error error = modulus_measure(modulus, dtype_at(types[0], golden, at),
                                                     dtype_at(types[1], actual, at));
        if (error.gap > error.limit)
            return false;
        if (error.gap > 0)
            *share = fmax(*share, (double)(error.gap / error.limit));
    }
    return true;
}
