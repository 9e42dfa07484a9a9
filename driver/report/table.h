/* A suite's report on the terminal: a row a benchmark, the failures explained, the verdict. */
#ifndef DRIVER_REPORT_TABLE_H
#define DRIVER_REPORT_TABLE_H

#include <jansson.h>
#include <stdio.h>

void table_print(FILE *out, const json_t *report);

/* The last lines of a run that did not finish. `log` is a benchmark's, or NULL. */
void put_log_tail(FILE *out, const json_t *log);

#endif
