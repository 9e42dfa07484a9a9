/* Numbers as they were printed, and arithmetic on them in base ten. */
#ifndef COMPARE_MODEL_DECIMAL_H
#define COMPARE_MODEL_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_TENS = 19
};

/* The powers of ten that fit in 64 bits. Each is exact as a double too. */
extern const uint64_t powers_of_ten[MAX_TENS + 1];

/* A finite one is `digits` times ten to the `exponent`, with the sign of `value`. */
struct decimal {
    double value;          /* The nearest double. */
    uint64_t digits;       /* With the trailing zeros that were printed. */
    uint32_t tail;         /* A hash of the digits that did not fit; 0 if they were all zero. */
    int16_t exponent;      /* The place of the last digit kept. */
    uint8_t significant;   /* How many digits `digits` has; 0 for zero. */
    bool has_exponent : 1; /* Printed with an E or D. */
    bool is_index : 1; /* A row number or a count among results. It adds nothing to their peak. */
};

/* The finest printing seen among some numbers. Start from NO_PRECISION. */
struct precision {
    int significant;
    int last_place;
    bool keeps_zeros; /* Some fraction ends in 0, so the format is not %g. */
    bool has_exponent;
};

#define NO_PRECISION ((struct precision){.last_place = INT16_MAX})

void precision_add(struct precision *precision, const struct decimal *number);
void precision_merge(struct precision *into, const struct precision *from);

/* Keeps an output of few digits, such as zeros, from widening a binary golden's limits. */
void precision_for_binary(struct precision *precision, long double peak);

/* `units` units of the last digit that a number of this size has at this precision. */
long double precision_units(const struct precision *precision, uint64_t units, double magnitude,
                            const struct decimal *printed);

/* The value without rounding to double: exact for 64-bit integers. */
long double decimal_wide(const struct decimal *number);

/* The distance between two finite numbers, subtracted in base ten: 1.1 - 1.0 is 0.1. */
long double decimal_gap(const struct decimal *golden, const struct decimal *actual);

#endif
