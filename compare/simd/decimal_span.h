/* What a kernel does for binary types, for two spans of printed numbers. */
#ifndef COMPARE_SIMD_DECIMAL_SPAN_H
#define COMPARE_SIMD_DECIMAL_SPAN_H

#include "compare/simd/span.h"

/* As span_screen. Its keys are the very ones that judge_value gives. */
bool decimal_span_screen(const struct judge *judge, const struct decimal *golden,
                         const struct decimal *actual, size_t count, struct span_result *result,
                         uint8_t *wrong);

#endif
