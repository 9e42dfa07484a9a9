/* A check's result in words. */
#ifndef DRIVER_REPORT_EXPLAIN_H
#define DRIVER_REPORT_EXPLAIN_H

#include <stdio.h>

#include "driver/system/json.h"

/* All that `simverify diff` prints. */
void explain_check(FILE *out, const json_t *check);

/* Why a benchmark did not pass, indented for the place under its name. */
void explain_benchmark(FILE *out, const json_t *benchmark);

/* What a reader must know even of a pass: notes, excused outliers and exclusions. A new array. */
json_t *explain_caveats(const json_t *check);

/* "pass", "fail", "known failure" or "error". */
const char *explain_verdict(const json_t *benchmark);

/* The benchmarks that did not pass, with the known failures last. A new array. */
json_t *explain_failures(const json_t *report);

/* The benchmark's first check that has a pattern, or NULL. */
const json_t *explain_diagnosed_check(const json_t *benchmark);

#endif
