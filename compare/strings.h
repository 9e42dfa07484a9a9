/* A list of borrowed strings. */
#ifndef COMPARE_STRINGS_H
#define COMPARE_STRINGS_H

#include <stddef.h>

struct strings {
    const char **items;
    size_t count;
};

#endif
