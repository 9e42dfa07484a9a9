/* Inputs that are the same on every platform, which rand() does not promise. */
#ifndef SAMPLES_RANDOM_H
#define SAMPLES_RANDOM_H

#include <stdint.h>

/* Knuth's MMIX linear congruential generator. Its low bits have short periods, so they go. */
static inline uint32_t random_bits(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

static inline int random_below(uint64_t *state, int limit)
{
    return (int)((random_bits(state) * (uint64_t)limit) >> 32);
}

/* The double arithmetic is exact, so a fused multiply-add cannot change an input. */
static inline float random_between(uint64_t *state, int low, int high)
{
    return (float)(low + (high - low) * (random_bits(state) * 0x1p-32));
}

#endif
