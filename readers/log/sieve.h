/* Rules out, in one fast pass, the lines that hold none of a set of clues. Most of a long log is
 * such lines, and a closer look at each would take many times longer. */
#ifndef READERS_LOG_SIEVE_H
#define READERS_LOG_SIEVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SIEVE_BYTES = 4
};

/* Zero-initialise. It knows each clue by a hash of its last four bytes, in either case. */
struct sieve {
    bool has_hash[1 << 14];
};

static inline uint32_t sieve_shift(uint32_t window, char byte)
{
    return window << 8 | (uint8_t)byte | 0x20;
}

static inline uint32_t sieve_hash(uint32_t window)
{
    return (window * 2654435761U) >> 18; /* Knuth's multiplier, 2^32 over the golden ratio. */
}

/* `clue` has at least four bytes. Returns its bit in sieve_hits, which other clues may share. */
static inline uint64_t sieve_add(struct sieve *sieve, const char *clue)
{
    uint32_t window = 0;

    while (*clue)
        window = sieve_shift(window, *clue++);
    sieve->has_hash[sieve_hash(window)] = true;
    return UINT64_C(1) << sieve_hash(window) % 64;
}

/* The bits of all the clues that the line may hold. */
static inline uint64_t sieve_hits(const struct sieve *sieve, const char *line)
{
    uint64_t hits = 0;

    for (uint32_t window = 0; *line; line++) {
        window = sieve_shift(window, *line);
        if (sieve->has_hash[sieve_hash(window)])
            hits |= UINT64_C(1) << sieve_hash(window) % 64;
    }
    return hits;
}

/* Where the last four bytes of a clue may begin. NULL shows that the line holds none. */
static inline const char *sieve_find(const struct sieve *sieve, const char *line)
{
    uint32_t window = 0;

    for (const char *at = line; *at; at++) {
        window = sieve_shift(window, *at);
        if (sieve->has_hash[sieve_hash(window)] && at - line >= SIEVE_BYTES - 1)
            return at - (SIEVE_BYTES - 1);
    }
    return NULL;
}

#endif
