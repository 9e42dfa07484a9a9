/* Colour, aligned tables and progress for people to read. */
#ifndef DRIVER_SYSTEM_TERMINAL_H
#define DRIVER_SYSTEM_TERMINAL_H

#include <stdio.h>

#include "compare/compare.h"

/* Rows of cells. Zero-initialise. */
struct table {
    struct strings *items;
    size_t count;
};

/* Writes text in the verdict's colour, if `out` is a terminal and NO_COLOR is not set. */
void put_coloured(FILE *out, enum verdict verdict, const char *text);

/* Writes our `label` and the user's `text` as a line, unless the text is NULL. */
void put_line(FILE *out, int indent, const char *label, const char *text);

/*
 * `alignment` has a letter for each column: 'l' for left, 'r' for right, or 'v' for one whose text
 * begins with a verdict. A column with no text at all takes no room.
 */
void put_table(FILE *out, int indent, const char *alignment, struct table table);

/* A NULL cell is empty. The cells are borrowed. */
void table_add(struct table *table, size_t count, const char *const cells[]);

#define TABLE_ROW(table, ...)                                                                      \
    table_add(table, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *),                       \
              (const char *[]){__VA_ARGS__})

const char *count_cell(uint64_t count); /* 1,048,576 */
const char *real_cell(double value);    /* 1.25e-05 */
const char *share_cell(double share);   /* 45%, or 12x */

/* One line on standard error that shows how long work is going, if that is a terminal. */

/* Shows nothing in the first half second, and at most ten updates a second. */
void progress_show(const char *what, double done);
void progress_clear(void);

#endif
