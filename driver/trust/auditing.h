/* An audit's results as JSON, and in words. */
#ifndef DRIVER_TRUST_AUDITING_H
#define DRIVER_TRUST_AUDITING_H

#include "driver/manifest/manifest.h"
#include "driver/support/json.h"

/* Audits each benchmark in a process of its own, and returns the whole document. */
json_t *audit_benchmarks(const struct benchmark *benchmarks, size_t count, int jobs,
                         const struct engine *engine);

void audit_print(FILE *out, const json_t *report);

#endif
