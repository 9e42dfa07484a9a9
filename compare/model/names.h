/*
 * Field names. A '/', '.' or '@' divides a name from its owner's, unless a backslash escapes it, as
 * one does a backslash. A leading '/' is optional.
 */
#ifndef COMPARE_MODEL_NAMES_H
#define COMPARE_MODEL_NAMES_H

#include <stdbool.h>

static inline const char *name_plain(const char *name)
{
    return name + (name[0] == '/');
}

/* Like strcmp, for a name from a reader that writes no escapes: its "a.b" is another's "a\.b". */
int name_compare_unescaped(const char *name, const char *other);

/* The rest of `name` after `owner`: "" if the two are the same, and NULL if it is no part of it. */
const char *name_within(const char *owner, const char *name);

/* Whether the shell pattern matches the text, or is the text itself. */
bool text_matches(const char *pattern, const char *text);

/* The same for a field's name or an owner's. The pattern may leave out the escapes. */
bool pattern_matches(const char *pattern, const char *name);

#endif
