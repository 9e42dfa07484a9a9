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

/* The same for folders, other than simverify's own. */
struct strings folders_matching(const char *folder, const char *pattern);

/* The same for links that lead nowhere. */
struct strings dangling_matching(const char *folder, const char *pattern);

/* The paths of those `names` under `folder` that are gone, but match a pattern, if there is one. */
struct strings deleted_matching(const char *folder, const char *pattern, struct strings names);

/* "layer2" comes before "layer10". */
void sort_naturally(struct strings paths);

/*
 * The path under `folder` if that exists or nothing matches, or else the matches. Of the logs that
 * a scheduler numbers, only the last job's count: each of the others is from another run.
 */
struct strings files_named(const char *folder, struct named_file file);

/* The newest of those. */
const char *file_newest(const char *folder, struct named_file file);

#endif
