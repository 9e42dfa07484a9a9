/*
 * What a field's values must meet: a tolerance for each value, perhaps bounds on the whole field,
 * and an allowance for outliers. A zeroed rule asks for equality.
 *
 * policy.h makes a field's rule from the user's options and the reader's defaults. judge.h applies
 * it to one value, and is the only place where "close enough" is defined.
 */
#ifndef COMPARE_RULE_RULE_H
#define COMPARE_RULE_RULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/*
 * The bounds on a single value, as (name, kind, meaning). This list makes the members of a
 * tolerance, its widening, printing and validation, the flags and the manifest's keys. A new bound
 * is a line here, its arithmetic in limit_at (judge.c), and a member at the end of
 * simverify_options. Values under it go to the scalar rule until the vector loops learn it.
 */
#define EACH_BOUND(BOUND)                                                                          \
    BOUND(abs, BOUND_AMOUNT, "d <= X, where d = |output - golden|")                                \
    BOUND(rel, BOUND_AMOUNT, "d <= X * |golden|")                                                  \
    BOUND(peak, BOUND_AMOUNT, "d <= X * the field's largest finite |golden|")                      \
    BOUND(ulp, BOUND_COUNT, "at most N representable values apart")                                \
    BOUND(digits, BOUND_COUNT, "text: within N units of the last printed digit")                   \
    BOUND(atol, BOUND_AMOUNT, "d <= atol + rtol * |golden|, as in NumPy")                          \
    BOUND(rtol, BOUND_AMOUNT, "see --atol")

enum bound_kind {
    BOUND_AMOUNT, /* Finite, and not negative. */
    BOUND_COUNT,  /* Also a whole number, up to 2^53. */
};

/* A value passes if it meets any of these. A bound of 0 is not in use. */
struct tolerance {
#define DECLARE_BOUND(name, kind, meaning) double name;
    EACH_BOUND(DECLARE_BOUND)
#undef DECLARE_BOUND
};

/* Another tolerance for the indices `first` to `last`, inclusive. */
struct zone {
    uint64_t first, last;
    struct tolerance tolerance;
};

enum whole_kind {
    WHOLE_TOTAL, /* |sum(actual) - sum(golden)| / |sum(golden)| */
    WHOLE_MEAN,  /* The mean of |actual - golden|. */
    WHOLE_L2,    /* The Euclidean norm of actual - golden, over that of golden. */
    WHOLE_COUNT,
};

struct whole_bound {
    bool given;
    double limit;
};

/* Up to `count` values, or `share` of them, may miss the tolerance if all of them meet `cap`. */
struct outliers {
    double count, share;
    struct tolerance cap;
};

struct strictness {
    bool fail_on_nan;  /* NaN fails even against NaN. */
    bool signed_zeros; /* +0 differs from -0. */
    bool nan_payloads; /* NaNs differ by sign and payload. */
};

struct rule {
    struct tolerance tolerance;
    const struct zone *zones; /* Where they overlap, the later one holds. Borrowed. */
    size_t zone_count;
    struct whole_bound whole[WHOLE_COUNT];
    struct outliers outliers;
    struct strictness strict;
};

enum {
    RULE_TEXT_SIZE = 400
};

extern const char *const whole_names[WHOLE_COUNT];

bool tolerance_is_exact(const struct tolerance *tolerance);

/* Raises each of `widest`'s bounds to at least `other`'s. */
void tolerance_widen(struct tolerance *widest, const struct tolerance *other);

/* The tolerance at `index`, which holds for at least the next `*length` values. */
const struct tolerance *rule_tolerance_at(const struct rule *rule, uint64_t index,
                                          uint64_t *length);

/* The largest of each bound anywhere in the rule: tells which kinds are in use. */
struct tolerance rule_widest(const struct rule *rule);

bool rule_has_whole_bound(const struct rule *rule);

/* How many of `count` values may be outliers. */
uint64_t rule_outlier_limit(const struct rule *rule, uint64_t count);

/* Fails unless each number in the rule is of its kind, and outliers have a cap. */
enum status rule_check(const struct rule *rule, struct error *error);

/* For example "rel 0.002 or peak 0.0001", or "exact". */
void rule_format(const struct rule *rule, char text[RULE_TEXT_SIZE]);

#endif
