/* A field's statistics. Tallies of its parts merge to the same result in any order. */
#ifndef COMPARE_SCAN_TALLY_H
#define COMPARE_SCAN_TALLY_H

#include "compare/rule/judge.h"

enum {
    FIRST_MISMATCHES = 5
};

/* The largest error by one measure. Ties go to the lowest index. `key` is 0 if nothing differs. */
struct record {
    uint64_t key, index;
    long double error;
    /* Reading a value again may mean decoding a whole chunk, so plain numbers are kept. */
    bool has_values;
    uint64_t golden, actual;
};

/* Zero-initialise. */
struct tally {
    uint64_t compared, mismatches;
    uint64_t unmeasured;       /* Mismatches without a size: NaN, infinity, text. */
    uint64_t first_unmeasured; /* The index of the first of those. */
    uint64_t first[FIRST_MISMATCHES];
    size_t first_count;
    struct record largest[MEASURE_COUNT];
    long double squares; /* The sum of squared gaps. */
};

static inline bool record_is_beaten(const struct record *record, uint64_t key, uint64_t index)
{
    return key > record->key || (key == record->key && index < record->index);
}

/* Counts one value, but not in `compared`. Returns whether it has a new largest error. */
bool tally_add(struct tally *tally, uint64_t index, const struct value_result *result);

/* Updates only the largest errors. */
bool tally_rank(struct tally *tally, uint64_t index, const struct value_result *result);

/* Whether a mismatch at `index` would be among the first few. */
bool tally_wants(const struct tally *tally, uint64_t index);

void tally_merge(struct tally *into, const struct tally *from);

/* The index of the value furthest beyond its limit, or nearest to it. False if none differs. */
bool tally_worst(const struct tally *tally, bool exact, uint64_t *index);

long double tally_rms(const struct tally *tally);

#endif
