/* Reads a printed number, the same way in every locale. */
#ifndef READERS_TEXT_NUMBER_H
#define READERS_TEXT_NUMBER_H

#include <stddef.h>

#include "compare/decimal.h"

/* Longer ones are words. %f of any double fits. */
enum {
    MAX_NUMBER_LENGTH = 1500
};

/*
 * Returns the length of the number that begins `text`, or 0. `point` is accepted besides '.'.
 * The text must end in a NUL. `number->value` is only its sign until number_convert.
 */
size_t number_scan(const char *text, char point, struct decimal *number);

/* Sets the value of the `length` bytes just scanned. */
void number_convert(const char *text, size_t length, struct decimal *number);

#endif
