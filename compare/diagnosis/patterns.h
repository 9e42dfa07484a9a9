/*
 * The tests for each pattern, and the standards of evidence that they share.
 *
 * Each threshold is named at the top of the file that uses it. None was measured on real bugs. One
 * marked "Derived" follows from the argument beside it. One marked "Chosen" is a judgement: its
 * comment says why the value is sensible, not that it is the best, and its only check is the
 * planted faults in test_diagnosis.py. Run that file with a few seeds to see how many are named
 * correctly.
 */
#ifndef COMPARE_DIAGNOSIS_PATTERNS_H
#define COMPARE_DIAGNOSIS_PATTERNS_H

#include <math.h>

#include "compare/diagnosis/clues.h"

enum {
    A_FEW = 16,    /* Chosen: half a warp. Fewer values fit some transform by luck. */
    A_HANDFUL = 8, /* Chosen: so few can all be too high, or all be off by one, by luck. */
    A_FEW_IN_TINY_FIELD = 5, /* Chosen: a 3 by 3 matrix has 6 values off its diagonal. */
    NEARLY_ALL_PERCENT = 97, /* Chosen: lets about one value in a warp have another cause. */
    /*
     * Chosen: a transform must shrink the errors this many times. It needs more where few values
     * are wrong, since the search then has more freedom.
     */
    FIT_GAIN_IF_MOST = 2,
    FIT_GAIN_IF_SOME = 3,
    /* Derived: two noisy offsets differ by 1.4 times the noise in each, so 2 is more than noise. */
    FIT_GAIN_OVER_OFFSET = 2,
};

/* Starts with every sampled wrong value tried and fitting. */
struct finding {
    size_t tried, fitting;
    char text[EVIDENCE_SIZE]; /* Follows "the wrong values are". */
    char lanes[PLACE_SIZE];   /* As in a diagnosis. */
};

/* Returns whether the pattern fits. */
typedef bool finder(struct clues *clues, struct finding *finding);

/* By value; for numbers only. */
finder find_nan, find_unwritten, find_transposed, find_shifted, find_byte_swapped, find_scaled,
    find_precision, find_bit_flip;

/* By position. */
finder find_border, find_lane, find_threads, find_tile_edge, find_block;

/* Weaker forms, for when nothing else fits. */
finder find_mostly_nan, find_unwritten_stretches, find_accumulated_rounding;

#define SAY(finding, ...) append((finding)->text, EVIDENCE_SIZE, __VA_ARGS__)

#define samples_foreach(sample, samples)                                                           \
    for (const struct sample *(sample) = (samples).items;                                          \
         (sample) < (samples).items + (samples).count; (sample)++)

static inline bool nearly_all(const struct finding *finding)
{
    return 100 * finding->fitting >= NEARLY_ALL_PERCENT * finding->tried;
}

static inline bool most_are_wrong(const struct clues *clues)
{
    return 2 * clues->mismatches >= clues->pair->shape->count;
}

static inline bool more_than_a_few(const struct clues *clues)
{
    return clues->mismatches > A_FEW ||
           (clues->mismatches > A_FEW_IN_TINY_FIELD && most_are_wrong(clues));
}

static inline bool is_exposed(const struct clues *clues, const struct sample *sample)
{
    return clues->exposed == 1 || sample->golden != clues->hiding;
}

static inline bool is_measured(const struct sample *sample)
{
    return isfinite(sample->golden) && isfinite(sample->actual);
}

static inline long double sample_error(const struct sample *sample)
{
    return fabsl(sample->actual - sample->golden);
}

/* The slack covers limits that were worked out in decimal. */
static inline bool is_within(long double expected, long double found, long double limit)
{
    return expected == found || fabsl(found - expected) <= limit * (1 + 1e-6L) ||
           (isnan(expected) && isnan(found));
}

/* How well a transform accounts for the errors that it matches. Zero-initialise. */
struct fit {
    long double errors, residuals, offset_residuals, last_offset;
    size_t count;
};

void fit_add(struct fit *fit, const struct sample *sample, long double predicted);

/*
 * A match within the tolerance proves nothing if the errors are hardly larger than that, or if
 * adding one constant to some values explains them as well, as it does on a ramp or a plateau.
 */
bool fit_convinces(const struct fit *fit, const struct clues *clues);

/* Adds, for example, "rows 8 to 15, columns 0 to 31". */
void say_box(const struct clues *clues, struct finding *finding);

uint64_t box_size(const struct clues *clues);

#endif
