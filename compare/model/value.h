/* One value of any type: loading it without loss, storing it, counting steps to another, and
 * spelling it. */
#ifndef COMPARE_MODEL_VALUE_H
#define COMPARE_MODEL_VALUE_H

#include <float.h>
#include <stdint.h>

#include "compare/model/decimal.h"
#include "compare/model/dtype.h"

_Static_assert(LDBL_MANT_DIG >= 64, "long double must hold every 64-bit integer");

enum {
    VALUE_TEXT_SIZE = 160
};

long double value_load(enum dtype type, const void *value);

/* Like value_load, but keeps every digit of a large integer in text. */
static inline long double load_number(enum dtype type, const void *value)
{
    return type == DTYPE_DECIMAL ? decimal_wide(value) : value_load(type, value);
}

struct number_pair {
    long double golden, actual;
    long double gap; /* In decimal if both are text. NaN unless both are finite. */
};

/* The numbers at one position of two arrays. */
struct number_pair load_number_pair(enum dtype golden_type, const void *golden,
                                    enum dtype actual_type, const void *actual, size_t at);

/* Writes the nearest value of a binary type or long double. Integers saturate, and NaN is 0. */
void store_number(enum dtype type, long double number, void *value);

/* A NaN's sign and payload, aligned at the top so that widths compare. */
uint64_t value_nan_bits(enum dtype type, const void *value);

/* Steps between two finite numbers once both are rounded to the float type `grid`. Saturates. */
uint64_t value_ulps(enum dtype grid, long double golden, long double actual);

/* Spells a number so that it reads back the same in its type. */
void value_format_number(enum dtype type, long double number, char text[VALUE_TEXT_SIZE]);

/* Spells any value, from byte or item `from` on if it is too long to show whole. */
void value_format(enum dtype type, enum dtype item_type, const void *value, size_t from,
                  char text[VALUE_TEXT_SIZE]);

#endif
