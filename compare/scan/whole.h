/* Errors of a field as a whole, for the bounds that must hold besides each value's. */
#ifndef COMPARE_SCAN_WHOLE_H
#define COMPARE_SCAN_WHOLE_H

#include "compare/scan/pair.h"

struct whole_errors {
    double of[WHOLE_COUNT];
};

/*
 * Fills `errors[i]` for each pair that has a shape and a whole-field bound. Only finite numbers
 * are summed, and no fill value that matches; the rule for values judges the others.
 */
enum status whole_measure(const struct pair *pairs, size_t count, const struct engine *engine,
                          struct whole_errors *errors, struct error *error);

#endif
