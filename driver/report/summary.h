/* A suite's report: its benchmarks' results, and the one verdict over them. */
#ifndef DRIVER_REPORT_SUMMARY_H
#define DRIVER_REPORT_SUMMARY_H

#include "driver/system/json.h"

/* The document saved as report.json. Takes `benchmarks`. `problem`, if not NULL, is an error. */
json_t *summary_report(const char *manifest, json_t *benchmarks, const char *problem);

/* For example "5 passed, 1 failed, 0 errors". */
void summary_line(const json_t *report, char line[MESSAGE_SIZE]);

/* Whether it failed as the manifest expects, and so leaves the suite's verdict alone. */
bool summary_is_known_failure(const json_t *benchmark);

/* What every report shows beside a benchmark's verdict: a new array of strings. */
json_t *summary_caveat_list(const json_t *benchmark);

/* The same, joined by "; ". May be empty. */
void summary_caveats(const json_t *benchmark, char text[MESSAGE_SIZE]);

#endif
