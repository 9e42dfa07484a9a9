/* Numbers that look random but depend only on a position, so that results can be repeated. */
#ifndef COMPARE_MODEL_MIX_H
#define COMPARE_MODEL_MIX_H

#include <stdint.h>

/* The multiplier is 2^64 over the golden ratio. */
static inline uint64_t mix_bits(uint64_t position)
{
    for (int round = 0; round < 3; round++) {
        position = (position + 1) * UINT64_C(0x9E3779B97F4A7C15);
        position ^= position >> 29;
    }
    return position;
}

#endif
