/* A list of borrowed strings. */
#ifndef BASE_STRINGS_H
#define BASE_STRINGS_H

#include <stddef.h>

struct strings {
    const char **items;
    size_t count;
};

#endif
