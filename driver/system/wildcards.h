/* Shell patterns in paths. Strings are kept. */
#ifndef DRIVER_SYSTEM_WILDCARDS_H
#define DRIVER_SYSTEM_WILDCARDS_H

#include <stdbool.h>

#include "base/strings.h"

struct named_file {
    const char *path;    /* NULL if none is named. */
    const char *pattern; /* What stands in when no file has exactly that path, or NULL. */
};

/* Whether it has a '*', '?' or '[' that no backslash escapes. */
bool has_wildcard(const char *pattern);

/* A pattern that matches only `text`. */
const char *wildcards_escaped(const char *text);

/* The regular files under `folder` that match a pattern. The folder's name is only text. */
struct strings files_matching(const char *folder, const char *pattern);

/* The path under `folder` if that exists or nothing matches, or else the newest match. */
const char *file_newest(const char *folder, struct named_file file);

#endif
