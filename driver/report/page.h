/* The parts that an HTML report is built from. It is one file, with no script and no network. */
#ifndef DRIVER_REPORT_PAGE_H
#define DRIVER_REPORT_PAGE_H

#include "driver/report/words.h"

/* Everything up to the page's content. */
void page_begin(FILE *out, const char *title);

/* Writes users' `text` between two pieces of markup, unless it is NULL or empty. */
void page_text(FILE *out, const char *before, const char *text, const char *after);

/* A symbol and a word, so that colour is never needed. */
void page_verdict(FILE *out, const struct benchmark_report *benchmark);

/* A command in a box that the keyboard can reach, select and copy from. It may be NULL. */
void page_command(FILE *out, const char *label, const char *command);

/* Like put_table, with 'n' for a column of long names. The first row is the heading. */
void page_table(FILE *out, const char *alignment, struct table table);

/* All that is known about a benchmark that did not pass: failure.c. */
void page_failure(FILE *out, const struct benchmark_report *benchmark,
                  const struct suite_report *suite);

#endif
