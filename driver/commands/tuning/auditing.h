/* An audit's results as JSON, and in words. */
#ifndef DRIVER_COMMANDS_TUNING_AUDITING_H
#define DRIVER_COMMANDS_TUNING_AUDITING_H

#include "driver/manifest/selection.h"
#include "driver/system/json.h"

/* Audits each benchmark in a process of its own, and returns the whole document. */
json_t *audit_suite(const struct suite *suite, struct engine engine);

void audit_print(FILE *out, const json_t *report);

#endif
