#include "compare/model/names.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DIVIDERS "/.@"

int name_compare_unescaped(const char *name, const char *other)
{
    for (;; name++, other++) {
        name += strspn(name, "\\");
        other += strspn(other, "\\");
        if (*name != *other || !*name)
            return (unsigned char)*name - (unsigned char)*other;
    }
}

const char *name_within(const char *owner, const char *name)
{
    size_t length = strlen(name_plain(owner));

    name = name_plain(name);
    return strncmp(name_plain(owner), name, length) == 0 && strchr(DIVIDERS, name[length])
               ? name + length
               : NULL;
}

bool text_matches(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

/* `owner` has room for `name`, which it gets piece by piece without its escapes. */
static bool owner_matches(const char *pattern, const char *name, char *owner)
{
    size_t pattern_length = strlen(pattern), length = 0;

    for (size_t at = 0;; at++) {
        owner[length] = '\0';
        /* The second test finds a name with brackets and backslashes, as it is reported. */
        if (strchr(DIVIDERS, name[at]) &&
            (text_matches(pattern, owner) ||
             (at == pattern_length && strncmp(pattern, name, at) == 0)))
            return true;
        if (!name[at])
            return false;
        at += name[at] == '\\' && name[at + 1] && strchr("\\.@", name[at + 1]);
        owner[length++] = name[at];
    }
}

bool pattern_matches(const char *pattern, const char *name)
{
    char short_owner[PATH_MAX];
    char *owner = strlen(name) < sizeof short_owner ? short_owner : malloc(strlen(name) + 1);
    bool matches = owner && owner_matches(name_plain(pattern), name_plain(name), owner);

    if (owner != short_owner)
        free(owner);
    return matches;
}
