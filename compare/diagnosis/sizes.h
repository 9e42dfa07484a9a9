/* How large the errors are. */
#ifndef COMPARE_DIAGNOSIS_SIZES_H
#define COMPARE_DIAGNOSIS_SIZES_H

#include "compare/diagnosis/clues.h"

/* Fills in the histogram and, after the one that is there, the worst values. For numbers only. */
void sizes_describe(struct clues *clues, struct diagnosis *diagnosis);

#endif
