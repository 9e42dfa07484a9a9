/*
 * atol and rtol for complex numbers, as NumPy and PyTorch apply them: to the moduli of the gap and
 * of the golden. A part passes if its number meets that bound, or if it meets any other by itself.
 */
#ifndef COMPARE_RULE_MODULUS_H
#define COMPARE_RULE_MODULUS_H

#include "compare/rule/judge.h"

struct modulus {
    double atol, rtol;
    struct judge parts; /* For the other bounds. */
};

struct modulus_error {
    long double gap, limit;
};

/* Returns whether `judge` has atol or rtol. If not, there is nothing to judge by modulus. */
bool modulus_init(struct modulus *modulus, const struct judge *judge);

/* `golden` and `actual` point to real parts. A part that is not finite on both sides counts as 0.
 */
struct modulus_error modulus_measure(const struct modulus *modulus, const void *golden,
                                     const void *actual);

/* Judges part 0 or 1 of the number. */
void modulus_judge(const struct modulus *modulus, const void *golden, const void *actual,
                   size_t part, struct value_result *result);

/*
 * Whether all of `count` numbers meet atol and rtol. If so, raises `share` to the largest share of
 * that bound that one of them uses.
 */
bool modulus_all_pass(const struct modulus *modulus, const void *golden, const void *actual,
                      size_t count, double *share);

#endif
