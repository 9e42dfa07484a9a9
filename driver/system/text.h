/* Users' text on its way out: it stays text in terminals, markup and shell commands. */
#ifndef DRIVER_SYSTEM_TEXT_H
#define DRIVER_SYSTEM_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/status.h"

enum {
    COUNT_TEXT_SIZE = 32
};

/* A copy with invalid UTF-8, and control characters unless kept, written as \xNN. free() it. */
char *text_escaped(const char *text, bool keep_controls);

/* Writes text for a terminal. */
void put_text(FILE *out, const char *text);

/* Writes text for XML or HTML, in an element or a quoted attribute. Line ends are kept. */
void put_markup(FILE *out, const char *text);

/* The terminal columns that put_text fills. */
int text_width(const char *text);

/* For example "1,048,576". Returns `text`. */
const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]);

/* Writes "simverify: ..." to standard error. */
void complain(const char *format, ...) PRINTF_LIKE(1);

/* Commands for people to paste into a shell: shell.c. */

/* The word, quoted if it needs to be. */
const char *shell_word(const char *word);

/* "simverify" and then the words, quoted where they need it. Skips NULL words. */
const char *simverify_line(const char *const words[], size_t count);

#endif
