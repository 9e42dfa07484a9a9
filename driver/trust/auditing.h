/* An audit's results as JSON, and in words. */
#ifndef DRIVER_TRUST_AUDITING_H
#define DRIVER_TRUST_AUDITING_H

#include "driver/suite.h"
#include "driver/support/json.h"

/* Audits each benchmark in a process of its own, and returns the whole document. */
json_t *audit_suite(const struct suite *suite, struct engine engine);

void audit_print(FILE *out, const json_t *report);

#endif
