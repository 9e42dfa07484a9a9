/*
 * Helps to choose a tolerance, from both sides. calibration.h finds the least that trusted runs
 * need. audit_golden shows what a tolerance would miss: it plants each of the faults in faults.h
 * in a golden as that is read, and runs the real comparison on the result.
 */
#ifndef COMPARE_TUNING_AUDIT_H
#define COMPARE_TUNING_AUDIT_H

#include "compare/rule/policy.h"
#include "compare/scan/engine.h"
#include "compare/tuning/faults.h"

enum finding_kind {
    FAULT_HAD_NO_EFFECT,
    FAULT_CAUGHT,
    FAULT_MISSED,
    FAULT_MISSED_GROSSLY
};

struct field_audit {
    bool audited;
    char rule[RULE_TEXT_SIZE];
    long double typical; /* About the median of the magnitudes that are not 0; 0 if none is. */
    long double mean;    /* Of the same. */
    enum finding_kind findings[FAULT_COUNT];
    /* The smallest that are caught, of the steps 1, 2, 5, 10 and so on. Infinite if none is. */
    long double smallest_growth, smallest_nudge;
};

/* Fills one zeroed `audits` item for each of the golden's fields. */
enum status audit_golden(struct source *golden, const struct policy *policy,
                         const struct engine *engine, struct field_audit *audits,
                         struct error *error);

#endif
