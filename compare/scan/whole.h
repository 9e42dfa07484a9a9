/* Errors of a field as a whole, for the bounds that must hold besides each value's. */
#ifndef COMPARE_SCAN_WHOLE_H
#define COMPARE_SCAN_WHOLE_H

#include "compare/scan/pair.h"

/* Sums the pairs in which both numbers are finite; the rule for values judges the others. */
enum status whole_measure(const struct pair *pair, const struct engine *engine,
                          double errors[WHOLE_COUNT], struct error *error);

#endif
