/* The verdict on one field: its values, its outliers and its bounds as a whole. */
#ifndef COMPARE_FIELD_RESULT_H
#define COMPARE_FIELD_RESULT_H

#include "compare/scan/pair.h"

struct field_result {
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
enum status field_result_judge(const struct pair *pair, const struct engine *engine,
                               struct field_result *result, struct error *error);

/* The index of the value furthest beyond its limit, or nearest to it. False if none differs. */
bool field_result_worst(const struct field_result *result, uint64_t *index);

/* The largest share of any of its bounds that the field used. */
long double field_result_tolerance_used(const struct field_result *result);

#endif
