/* What the public functions share: results, and checks of their arguments. */
#ifndef LIBRARY_RESULT_H
#define LIBRARY_RESULT_H

#include "compare/diagnosis/diagnosis.h"
#include "simverify.h"

struct result {
    simverify_result shown; /* First, so that its address is the whole's. */
    char reason[MESSAGE_SIZE];
    char diagnosis[EVIDENCE_SIZE + PLACE_SIZE];
};

/* A copy for the caller: `result` as it is if `status` is STATUS_OK, else an error. */
const simverify_result *result_hand_over(const struct result *result, enum status status,
                                         const struct error *error);

/* Describes the caller's array, called `role` in messages. The field borrows `dims`. */
enum status array_field(const simverify_array *array, const char *role, uint64_t dims[MAX_RANK],
                        struct field *field, struct error *error);

#endif
