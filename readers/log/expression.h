/* A user's regular expression, matched against one line at a time.
 *
 * The syntax is POSIX's extended one, with the escapes that people bring from Perl and Python:
 * \d \D \s \S \w \W \t \b \B. What would silently mean something else is refused. */
#ifndef READERS_LOG_EXPRESSION_H
#define READERS_LOG_EXPRESSION_H

#include <regex.h>
#include <stdbool.h>

#include "base/status.h"

struct expression {
    regex_t compiled;
    char needed[32]; /* Text that every match holds, which is much faster to look for; or empty. */
};

/* TROUBLE if it is refused. Newlines at its end, as a YAML block leaves, are dropped.
 * Call expression_free only after success. */
enum status expression_compile(struct expression *expression, const char *text, bool ignore_case,
                               struct error *error);
void expression_free(struct expression *expression);

/* Whether it would compile. */
enum status expression_check(const char *text, struct error *error);

/* `line` has any length and no line end. It is seen without its colour codes, in one pass. */
bool expression_matches(const struct expression *expression, const char *line);

/* Removes a terminal's colour and cursor codes in place, and returns the new length. */
size_t strip_colours(char *line);

#endif
