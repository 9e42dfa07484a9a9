/* Adds doubles without rounding, so that the order of the terms cannot change a verdict. */
#ifndef COMPARE_SCAN_EXACT_SUM_H
#define COMPARE_SCAN_EXACT_SUM_H

#include <stdint.h>

/* 32 bits a limb, from 2^-2304 to 2^2304: room for the squares of doubles. */
enum {
    EXACT_SUM_LIMBS = 144
};

/* Zero-initialise. */
struct exact_sum {
    int64_t limbs[EXACT_SUM_LIMBS];
    uint32_t uncarried;
};

/* Terms are finite, and beyond a double's range only by a factor of two. */
void exact_sum_add(struct exact_sum *sum, long double term);

/* Adds the square of `term`, rounded to a double's precision but not to its range. */
void exact_sum_add_square(struct exact_sum *sum, long double term);

void exact_sum_merge(struct exact_sum *into, const struct exact_sum *from);
long double exact_sum_value(const struct exact_sum *sum);

#endif
