/* Rules out, in one fast pass, the lines that hold none of a set of clues. Most of a long log is
 * such lines, and a closer look at each would take many times longer. */
#ifndef READERS_LOG_SIEVE_H
#define READERS_LOG_SIEVE_H

#include <stdbool.h>
#include <stdint.h>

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

/* `clue` has at least four bytes. */
static inline void sieve_add(struct sieve *sieve, const char *clue)
{
    uint32_t window = 0;

    while (*clue)
        window = sieve_shift(window, *clue++);
    sieve->has_hash[sieve_hash(window)] = true;
}

/* True of every line that holds a clue, and of a few others. */
static inline bool sieve_lets_through(const struct sieve *sieve, const char *line)
{
    for (uint32_t window = 0; *line; line++) {
        window = sieve_shift(window, *line);
        if (sieve->has_hash[sieve_hash(window)])
            return true;
    }
    return false;
}

#endif
