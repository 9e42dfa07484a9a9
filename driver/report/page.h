/* The parts that an HTML report is built from. */
#ifndef DRIVER_REPORT_PAGE_H
#define DRIVER_REPORT_PAGE_H

#include <stdio.h>

#include "driver/system/json.h"

/* Everything up to the page's content. */
void page_begin(FILE *out, const char *title);

/* Writes users' `text` between two pieces of markup, unless it is NULL or empty. */
void page_text(FILE *out, const char *before, const char *text, const char *after);

/* A benchmark's or a report's verdict, as a symbol and a word, so that colour is never needed. */
void page_verdict(FILE *out, const json_t *result);

/* Like put_table. The first row is the heading. */
void page_table(FILE *out, const char *alignment, json_t *rows);

#endif
