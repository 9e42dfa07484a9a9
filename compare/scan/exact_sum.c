#include "compare/scan/exact_sum.h"

#include <float.h>
#include <math.h>

enum {
    LIMB_BITS = 32,
    LOWEST_EXPONENT = -2304,
    CARRY_INTERVAL = 1 << 30
};

static void carry(struct exact_sum *sum)
{
    for (int limb = 0; limb < EXACT_SUM_LIMBS - 1; limb++) {
        sum->limbs[limb + 1] += sum->limbs[limb] >> LIMB_BITS;
        sum->limbs[limb] &= UINT32_MAX;
    }
    sum->uncarried = 0;
}

/* Adds `term` times two to the `scale`. */
static void add_scaled(struct exact_sum *sum, double term, int scale)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(fabs(frexp(term, &exponent)) * 0x1p53);
    int position = exponent + scale - DBL_MANT_DIG - LOWEST_EXPONENT, shift = position % LIMB_BITS;
    int64_t *limbs = &sum->limbs[position / LIMB_BITS], sign = term < 0 ? -1 : 1;
    uint64_t upper = mantissa >> (LIMB_BITS - shift);

    limbs[0] += sign * (int64_t)(mantissa << shift & UINT32_MAX);
    limbs[1] += sign * (int64_t)(upper & UINT32_MAX);
    limbs[2] += sign * (int64_t)(upper >> LIMB_BITS);
    if (++sum->uncarried == CARRY_INTERVAL)
        carry(sum);
}

void exact_sum_add(struct exact_sum *sum, long double term)
{
    int scale = fabsl(term) > DBL_MAX ? 2 : 0;
    long double scaled = scale ? term / 4 : term;
    double high = (double)scaled, low = (double)(scaled - high);

    add_scaled(sum, high, scale);
    if (low != 0)
        add_scaled(sum, low, scale);
}

void exact_sum_add_square(struct exact_sum *sum, long double term)
{
    int scale = fabsl(term) > DBL_MAX ? 2 : 0, exponent;
    double fraction = frexp((double)(scale ? term / 4 : term), &exponent);

    add_scaled(sum, fraction * fraction, 2 * (exponent + scale));
}

void exact_sum_merge(struct exact_sum *into, const struct exact_sum *from)
{
    carry(into);
    for (int limb = 0; limb < EXACT_SUM_LIMBS; limb++)
        into->limbs[limb] += from->limbs[limb];
    carry(into);
}

long double exact_sum_value(const struct exact_sum *sum)
{
    struct exact_sum carried = *sum;
    long double value = 0;

    carry(&carried);
    /* From the top, so that a negative sum's borrowed limbs cancel without rounding. */
    for (int limb = EXACT_SUM_LIMBS - 1; limb >= 0; limb--)
        value += ldexpl((long double)carried.limbs[limb], LOWEST_EXPONENT + limb * LIMB_BITS);
    return value;
}
