/* Numbers to and from their stored types, for code that works out new ones. */
#ifndef COMPARE_STORE_H
#define COMPARE_STORE_H

#include "compare/decimal.h"
#include "compare/value.h"

/* Like value_load, but keeps every digit of a large integer in text. */
static inline long double load_number(enum dtype type, const void *value)
{
    return type == DTYPE_DECIMAL ? decimal_wide(value) : value_load(type, value);
}

/* Writes the nearest value of a binary type or long double. Integers saturate, and NaN is 0. */
void store_number(enum dtype type, long double number, void *value);

#endif
