/* Numbers into their stored types, for code that works out new ones. */
#ifndef COMPARE_MODEL_STORE_H
#define COMPARE_MODEL_STORE_H

#include "compare/model/value.h"

/* Writes the nearest value of a binary type or long double. Integers saturate, and NaN is 0. */
void store_number(enum dtype type, long double number, void *value);

#endif
