/*
 * The core: gives the verdict on an output against its golden. Start reading here.
 *
 * compare_sources takes two sources (model/source.h) and what the user asked for (rule/policy.h).
 * It pairs their fields (match.h), streams each pair through the rule (scan/pair.h), and shows each
 * field's result to an observer, which may have it diagnosed (diagnosis/diagnosis.h). Nothing under
 * compare/ prints, exits or knows a file format.
 *
 *     struct engine engine = engine_default();
 *     struct file_result result;
 *
 *     compare_sources(golden, output, &(struct policy){0}, &engine, NULL, &result);
 */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/field_result.h"
#include "compare/rule/policy.h"

/* Each is its own exit code, and outranks those before it. */
enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_ERROR
};

extern const char *const verdict_names[3];

enum verdict cause_verdict(enum cause cause);

/*
 * Sees each field once, in order. The result is valid during the call only. STATUS_STOP leaves the
 * later fields unjudged. It is obeyed only once the verdict is "fail", for a pass covers them all.
 */
struct observer {
    enum status (*field)(void *context, const struct field_result *field, struct error *error);
    void *context;
};

struct file_result {
    enum verdict verdict;
    enum cause cause;
    char reason[MESSAGE_SIZE]; /* Unless it passed. */
    uint64_t compared;
    uint64_t mismatches; /* Without the excused outliers. */
    uint64_t outliers;
    size_t failed_fields;
    size_t unjudged_fields; /* Those after the one at which the observer stopped. */
    long double tolerance_used;
};

/* `observer` may be NULL. */
void compare_sources(struct source *golden, struct source *actual, const struct policy *policy,
                     const struct engine *engine, const struct observer *observer,
                     struct file_result *result);

/* The verdict when the output could not be opened: "fail", unless the golden is bad as well. */
void compare_without_output(struct source *golden, const struct error *output_problem,
                            const struct policy *policy, const struct engine *engine,
                            struct file_result *result);

#endif
