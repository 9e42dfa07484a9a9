/* The reverse of value_load. */
#ifndef COMPARE_STORE_H
#define COMPARE_STORE_H

#include "compare/dtype.h"

/* Writes the nearest value of a binary type or long double. Integers saturate, and NaN is 0. */
void store_number(enum dtype type, long double number, void *value);

#endif
