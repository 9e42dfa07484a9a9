#include "compare/model/decimal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 uint128;

const uint64_t powers_of_ten[MAX_TENS + 1] = {1U,
                                              10U,
                                              100U,
                                              1000U,
                                              10000U,
                                              100000U,
                                              1000000U,
                                              10000000U,
                                              100000000U,
                                              1000000000U,
                                              10000000000U,
                                              100000000000U,
                                              1000000000000U,
                                              10000000000000U,
                                              100000000000000U,
                                              1000000000000000U,
                                              10000000000000000U,
                                              100000000000000000U,
                                              1000000000000000000U,
                                              10000000000000000000U};

static long double scale(long double digits, int exponent)
{
    long double power = abs(exponent) <= MAX_TENS ? (long double)powers_of_ten[abs(exponent)]
                                                  : powl(10, (long double)abs(exponent));

    return exponent < 0 ? digits / power : digits * power;
}

/* Rounds fractions as a typed bound is rounded, so that a gap of 0.1 meets a bound of 0.1. */
static long double to_binary(uint128 digits, int exponent)
{
    if (digits == 0) /* The power may be infinite, as in "0e9999". */
        return 0;
    if (digits > UINT64_MAX)
        return scale((long double)digits, exponent);

    uint64_t reduced = (uint64_t)digits;
    for (; reduced % 10 == 0; reduced /= 10)
        exponent++;
    if (exponent >= 0 && exponent <= MAX_TENS)
        return scale((long double)reduced, exponent);
    if (exponent < 0 && exponent >= -MAX_TENS && reduced >> DBL_MANT_DIG == 0)
        return (double)reduced / (double)powers_of_ten[-exponent];

    long double wide = scale((long double)reduced, exponent);
    return wide >= DBL_MIN && wide <= DBL_MAX ? (double)wide : wide;
}

void precision_add(struct precision *precision, const struct decimal *number)
{
    if (!isfinite(number->value))
        return;
    bool has_fraction = number->has_exponent ? number->significant > 1 : number->exponent < 0;
    struct precision own = {number->significant, number->exponent,
                            has_fraction && number->digits % 10 == 0, number->has_exponent};
    precision_merge(precision, &own);
}

void precision_merge(struct precision *into, const struct precision *from)
{
    if (from->significant > into->significant)
        into->significant = from->significant;
    if (from->last_place < into->last_place)
        into->last_place = from->last_place;
    into->keeps_zeros |= from->keeps_zeros;
    into->has_exponent |= from->has_exponent;
}

void precision_for_binary(struct precision *precision, long double peak)
{
    enum {
        FEWEST_DIGITS = 2
    };
    bool is_fixed_point = precision->keeps_zeros && !precision->has_exponent;

    if (is_fixed_point || precision->significant < FEWEST_DIGITS)
        precision->significant = is_fixed_point ? INT16_MAX : FEWEST_DIGITS;
    if (precision->last_place != NO_PRECISION.last_place)
        precision->last_place = (int)fminl(precision->last_place,
                                           floorl(log10l(peak > 0 ? peak : 1)) - FEWEST_DIGITS + 1);
}

/* %f fixes the last place, while %e and %g fix the digit count. The coarser limit is the real one.
 */
long double precision_units(const struct precision *precision, uint64_t units, double magnitude,
                            const struct decimal *printed)
{
    int place = precision->last_place;

    if (place == NO_PRECISION.last_place)
        return 0;
    if (magnitude > 0) {
        int first_place =
            printed ? printed->exponent + printed->significant - 1 : (int)floor(log10(magnitude));

        /* In %g, "1e-05" has as many digits as any other number, though it shows one. */
        if (first_place - precision->significant + 1 > place ||
            (precision->has_exponent && !precision->keeps_zeros))
            place = first_place - precision->significant + 1;
    }
    return to_binary(units, place);
}

long double decimal_wide(const struct decimal *number)
{
    if (!isfinite(number->value) || fabs(number->value) < 0x1p53)
        return number->value;
    return copysignl(scale((long double)number->digits, number->exponent), number->value);
}

/* 0.1 and 0.10000000000000001 are one double at two precisions. Large integers are not doubles. */
static bool is_same_double(const struct decimal *golden, const struct decimal *actual)
{
    return golden->value == actual->value && golden->significant != actual->significant &&
           (fabs(golden->value) < 0x1p53 || (golden->has_exponent && actual->has_exponent));
}

long double decimal_gap(const struct decimal *golden, const struct decimal *actual)
{
    const struct decimal *fine = golden->exponent <= actual->exponent ? golden : actual;
    const struct decimal *coarse = fine == golden ? actual : golden;
    int shift = coarse->exponent - fine->exponent;

    if (is_same_double(golden, actual))
        return 0;
    if (shift > MAX_TENS)
        return fabsl(decimal_wide(actual) - decimal_wide(golden));

    uint128 aligned = (uint128)coarse->digits * powers_of_ten[shift];
    uint128 gap = aligned > fine->digits ? aligned - fine->digits : fine->digits - aligned;
    if (!signbit(golden->value) != !signbit(actual->value))
        gap = aligned + fine->digits;
    /* Digits that were dropped can add up to one more unit. */
    return to_binary(gap + (golden->tail != actual->tail), fine->exponent);
}
