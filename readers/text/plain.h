/* The fast path for the numbers that fill large files. It agrees with number_scan, or declines. */
#ifndef READERS_TEXT_PLAIN_H
#define READERS_TEXT_PLAIN_H

#include <endian.h>
#include <stddef.h>
#include <string.h>

#include "compare/model/decimal.h"

/* For the loops that every token passes through. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline

enum {
    PLAIN_DIGITS = 19, /* They always fit in 64 bits. */
    PLAIN_REACH = 32   /* plain_scan reads this far, and beyond only up to a NUL. */
};

static inline bool is_digit(char symbol)
{
    return (unsigned)(symbol - '0') < 10;
}

/* Appends digits to `*digits`, which may wrap. Returns where they end. */
ALWAYS_INLINE const char *plain_digits(const char *at, uint64_t *digits)
{
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        *digits = *digits * 10 + digit;
    return at;
}

/* The same, but the first eight at once. */
ALWAYS_INLINE const char *plain_fraction(const char *at, uint64_t *digits)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t bytes;

    memcpy(&bytes, at, sizeof bytes);
    bytes = le64toh(bytes) ^ ones * '0';

    /* A byte above 9 gets its top bit set. A carry only disturbs the bytes after it. */
    uint64_t others = ((bytes + ones * 0x76) | bytes) & ones * 0x80;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    if (count == 0)
        return at;
    /* Neighbours join into numbers of two, four, then eight digits. */
    bytes <<= 64 - 8 * count;
    bytes = (bytes * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    bytes = (bytes * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    *digits = *digits * powers_of_ten[count] + ((bytes * (UINT64_C(10000) << 32 | 1)) >> 32);
    return plain_digits(at + count, digits);
}

/* Takes an exponent of two digits, as printf writes it. */
static inline const char *plain_exponent(const char *at, int *exponent)
{
    if ((*at | 0x20) != 'e' || (at[1] != '-' && at[1] != '+') || !is_digit(at[2]) ||
        !is_digit(at[3]))
        return at;
    *exponent += (at[1] == '-' ? -1 : 1) * ((at[2] - '0') * 10 + at[3] - '0');
    return at + 4;
}

/* Returns where the number ends. The caller must find a separator or a line end there. */
ALWAYS_INLINE const char *plain_scan(const char *text, struct decimal *number)
{
    static const double signs[] = {1, -1};
    const char *first = text + (*text == '-'), *at = first + 1;
    uint64_t digits = (unsigned)(*first - '0');
    int exponent = 0;

    if (digits > 9)
        return NULL;
    at = plain_digits(at, &digits);

    ptrdiff_t count = at - first;
    if (*at == '.' && count <= PLAIN_DIGITS) {
        const char *fraction = at + 1;

        at = plain_fraction(fraction, &digits);
        exponent = (int)(fraction - at);
        count -= exponent;
    }
    if (count > PLAIN_DIGITS)
        return NULL;

    /* 1233 / 4096 is just under log10(2), so the estimate is right or one short. */
    int significant = (64 - __builtin_clzll(digits | 1)) * 1233 >> 12;
    significant += significant < PLAIN_DIGITS && digits >= powers_of_ten[significant];

    const char *end = plain_exponent(at, &exponent);
    *number = (struct decimal){signs[first - text],  digits,   0, (int16_t)exponent,
                               (uint8_t)significant, end != at};
    return end;
}

#endif
