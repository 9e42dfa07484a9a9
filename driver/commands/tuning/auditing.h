/* An audit of goldens: which planted faults each field's tolerance would let pass. */
#ifndef DRIVER_COMMANDS_TUNING_AUDITING_H
#define DRIVER_COMMANDS_TUNING_AUDITING_H

#include "driver/manifest/selection.h"

struct audited_field {
    const char *golden, *name, *tolerance;
    double typical, smallest_error, smallest_scale;
    struct strings caught, missed, gross; /* The gross misses are among the missed. */
};

struct audited_benchmark {
    struct judgement judgement;
    const char *name;
    LIST_OF(struct audited_field) fields;
    struct strings not_audited;
};

struct audit_report {
    struct judgement judgement;
    LIST_OF(struct audited_benchmark) benchmarks;
};

extern const struct schema audit_schema;

void audit_suite(const struct suite *suite, const struct engine *engine,
                 struct audit_report *report);
void audit_print(FILE *out, const struct audit_report *report);

#endif
