/*
 * The public C functions of include/simverify.h. They run inside someone else's program, so each
 * begins with call_begin, which puts the caller's floating-point settings aside, and returns
 * through call_end, which restores them and hands over a result. compare.c and write.c have the
 * functions themselves.
 */
#ifndef LIBRARY_CALL_H
#define LIBRARY_CALL_H

#include <fenv.h>

#include "compare/diagnosis/diagnosis.h"
#include "simverify.h"

struct result {
    simverify_result shown; /* First, so that its address is the whole's. */
    char reason[MESSAGE_SIZE];
    char diagnosis[EVIDENCE_SIZE + PLACE_SIZE];
};

struct call {
    struct result result; /* A pass, until it is filled in. */
    struct error error;
    fenv_t callers_settings;
};

struct call call_begin(void);

/* A copy of the call's result for the caller if `status` is STATUS_OK, and else of its error. */
const simverify_result *call_end(struct call *call, enum status status);

/* Describes the caller's array, called `role` in messages. The field borrows `dims`. */
enum status array_field(const simverify_array *array, const char *role, uint64_t dims[MAX_RANK],
                        struct field *field, struct error *error);

#endif
