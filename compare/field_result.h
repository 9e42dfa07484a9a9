/* The verdict on one field: its values, its outliers and its bounds as a whole. */
#ifndef COMPARE_FIELD_RESULT_H
#define COMPARE_FIELD_RESULT_H

#include "compare/scan/pair.h"

struct field_result {
    const char *name;
    const struct pair *pair; /* NULL if the field is excluded or its structure differs. */
    bool excluded;
    bool failed;
    enum cause cause;          /* If it failed. */
    char reason[MESSAGE_SIZE]; /* If it failed. */
    struct tally tally;
    uint64_t outliers; /* Values beyond the tolerance that the allowance excused. */
    double whole_errors[WHOLE_COUNT];
};

/*
 * Fills `results[i]` for each of the pairs that has a shape. They must have been surveyed. What
 * is needed along the way is taken from `arena`.
 */
enum status field_results_judge(const struct pair *pairs, size_t count, const struct engine *engine,
                                struct arena *arena, struct field_result *results,
                                struct error *error);

/* The index of the value furthest beyond its limit, or nearest to it. False if none differs. */
bool field_result_worst(const struct field_result *result, uint64_t *index);

/* The largest share of any of its bounds that the field used. */
long double field_result_tolerance_used(const struct field_result *result);

#endif
