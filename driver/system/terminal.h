/* Colour and aligned tables for people to read. */
#ifndef DRIVER_SYSTEM_TERMINAL_H
#define DRIVER_SYSTEM_TERMINAL_H

#include <stdio.h>

#include "driver/system/json.h"

enum {
    FIGURE_SIZE = 32
};

/* Writes text in the verdict's colour, if `out` is a terminal and NO_COLOR is not set. */
void put_coloured(FILE *out, enum verdict verdict, const char *text);

/*
 * Prints an array of rows, each an array of strings, and releases it. `alignment` has a letter for
 * each column: 'l' for left, 'r' for right, or 'v' for one whose text begins with a verdict.
 */
void put_table(FILE *out, int indent, const char *alignment, json_t *rows);

/* Adds a row of `count` cells, leaving out those that are NULL. */
void table_add(json_t *rows, size_t count, const char *const cells[]);

#define TABLE_ROW(rows, ...)                                                                       \
    table_add(rows, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *),                        \
              (const char *[]){__VA_ARGS__})

/* Table cells for the member `key`, which last to the end of the enclosing block. "-" if absent. */
#define COUNT_CELL(object, key) count_cell(object, key, (char[FIGURE_SIZE]){0})
#define REAL_CELL(object, key) real_cell(object, key, (char[FIGURE_SIZE]){0})
#define SHARE_CELL(object, key) share_cell(object, key, (char[FIGURE_SIZE]){0})

const char *count_cell(const json_t *object, const char *key, char text[FIGURE_SIZE]);
const char *real_cell(const json_t *object, const char *key, char text[FIGURE_SIZE]);
const char *share_cell(const json_t *object, const char *key, char text[FIGURE_SIZE]);

#endif
