/* Night against night: what changed since an earlier report. */
#ifndef DRIVER_REPORT_BASELINE_H
#define DRIVER_REPORT_BASELINE_H

#include <stdio.h>

#include "driver/system/json.h"

/* `*earlier` becomes a new object of the report's benchmarks by name, or NULL on failure. */
enum status baseline_load(const char *path, json_t **earlier, struct error *error);

/* Sets the report's "baseline". `max_drift` is a share; it can fail the run unless it is NULL. */
void baseline_compare(json_t *report, const char *path, json_t *earlier, const double *max_drift);

/* For people: a new array of rows, each a label, a benchmark and a detail. The worst come first. */
json_t *baseline_rows(const json_t *report);

void baseline_print(FILE *out, const json_t *report);

#endif
