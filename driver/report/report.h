/*
 * Prints results for people and CI servers. Nothing here reads a file or decides a verdict: all
 * that a report says is already in the structs of result/result.h. words.h has the phrases that the
 * formats share, and columns.c the columns of their list of benchmarks.
 */
#ifndef DRIVER_REPORT_REPORT_H
#define DRIVER_REPORT_REPORT_H

#include "driver/result/result.h"

/* For the terminal. */
void check_print(FILE *out, const struct check_report *check);
void suite_print(FILE *out, const struct suite_report *suite);

/* Why a benchmark did not pass, indented for the place under its name. */
void benchmark_explain(FILE *out, const struct benchmark_report *benchmark);

/* The last `lines` lines of a run that did not finish. `log` may be NULL. */
void put_log_tail(FILE *out, const struct log_report *log, size_t lines);

/* Each takes a struct suite_report. */
void html_write(FILE *out, const void *suite);
void junit_write(FILE *out, const void *suite);
void markdown_write(FILE *out, const void *suite);

#endif
