/* Finds the nearest spelling of a word among those offered. */
#ifndef DRIVER_OPTIONS_SPELLING_H
#define DRIVER_OPTIONS_SPELLING_H

#include <stddef.h>

struct suggestion {
    const char *word, *best;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
