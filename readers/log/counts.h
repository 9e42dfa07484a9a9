/* How many of a thing a program's line says there are, since "0 errors" is no complaint. */
#ifndef READERS_LOG_COUNTS_H
#define READERS_LOG_COUNTS_H

#include "readers/log/words.h"

enum count {
    COUNT_ABSENT,
    COUNT_ZERO,
    COUNT_SOME,
    COUNT_FRACTION /* A measure, such as "errors: 0.003". */
};

/* "no errors", "did not fail", "none of the tests failed", "errors: none". */
bool is_denied(const struct word *word);

/* The number that leads "3 errors", "0 of 12 tests FAILED" or "0/12 FAILED", or NULL. */
const struct word *number_before(const struct word *word);

/* The 0 of "Device 0 FAILED" and of "kernel 1, 0 FAILED" names a thing, and counts nothing. */
bool is_count(const struct word *number, const struct word *word);

/* From the number after the word, or else from the one before it. */
enum count count_of(const struct word *word);

/* With ": 0" at its end, a line is the heading of a count, whatever it says. */
bool ends_with_zero(const struct words *line);

#endif
