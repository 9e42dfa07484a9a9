/* Finds each golden field's counterpart, and whether the two have the same structure. */
#ifndef COMPARE_MATCH_H
#define COMPARE_MATCH_H

#include "compare/rule/policy.h"

/* One of the two is NULL for a field on one side only. */
struct match {
    const struct field *golden, *actual;
    bool excluded;
};

/* In the golden's order, then the output's extra fields. The caller frees `items`. */
struct matches {
    struct match *items;
    size_t count;
};

enum status match_fields(const struct source *golden, const struct source *actual,
                         const struct policy *policy, struct matches *matches, struct error *error);

/* Holds a shape that neither field has. */
struct shape_room {
    struct shape shape;
    uint64_t dims[MAX_RANK];
};

/* The shape in which to compare the two, or NULL and a `reason` if they cannot be compared. */
const struct shape *match_shape(const struct match *match, const struct policy *policy,
                                struct shape_room *room, char reason[MESSAGE_SIZE]);

/* Fails if the user gave a shape, and it would fit some field that is compared in another. */
enum status matches_check_shape(const struct matches *matches, const struct policy *policy,
                                struct error *error);

#endif
