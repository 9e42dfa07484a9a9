/* The verdict on one field: its values, its outliers and its bounds as a whole. */
#ifndef COMPARE_OUTCOME_H
#define COMPARE_OUTCOME_H

#include "compare/scan/pair.h"

struct outcome {
    const char *name;
    const struct pair *pair; /* NULL if the field is excluded or its structure differs. */
    bool excluded;
    bool failed;
    char reason[MESSAGE_SIZE]; /* If it failed. */
    struct tally tally;
    uint64_t outliers; /* Values beyond the tolerance that the allowance excused. */
    double whole_errors[WHOLE_COUNT];
};

/* The pair must have been surveyed. */
enum status outcome_judge(const struct pair *pair, const struct engine *engine,
                          struct outcome *outcome, struct error *error);

/* The index of the value furthest beyond its limit, or nearest to it. False if none differs. */
bool outcome_worst(const struct outcome *outcome, uint64_t *index);

/* The largest share of any of its bounds that the field used. */
long double outcome_tolerance_used(const struct outcome *outcome);

#endif
