/* Reads a printed number, the same way in every locale. */
#ifndef READERS_TEXT_NUMBER_H
#define READERS_TEXT_NUMBER_H

#include <float.h>
#include <math.h>

#include "base/status.h"
#include "readers/text/plain.h"

/* Longer ones are words. %f of any double fits. */
enum {
    MAX_NUMBER_LENGTH = 1500
};

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Fortran drops the letter from an exponent of three digits, so "1.2345-100" may be one number. */
enum bare_exponents {
    BARE_LIKELY, /* After three or more decimals. */
    BARE_NEVER,
    BARE_ALWAYS
};

/* How a file writes its numbers. Zeroed, it is the usual way. */
struct spelling {
    bool decimal_comma; /* A comma between digits is a point too. */
    bool digit_groups;  /* As in "1,234.5" or "1'234.5"; with a decimal comma, "1.234,5". */
    enum bare_exponents bare_exponents;
    uint64_t hex_widths; /* A bit for each length at which hexadecimal digits are a word. */
};

/* The length of the no-break space, byte-order mark or the like that begins `text`, or 0. */
size_t invisible_length(const char *text);

/*
 * Returns the length of the number that begins `text`, or 0. The text must end in a NUL.
 * `number->value` is only its sign until it is converted.
 */
size_t number_scan(const char *text, const struct spelling *spelling, struct decimal *number);

/* Whether it is printed as an integer. */
static inline bool number_is_whole(const struct decimal *number)
{
    return number->exponent == 0 && !number->has_exponent && fabs(number->value) < INFINITY;
}

/* The value of the `length` bytes just scanned. */
double number_value(const char *text, size_t length, struct decimal number);

/* Gives the scanned number its value. */
ALWAYS_INLINE void number_convert(const char *text, size_t length, struct decimal *number)
{
    /* The powers of ten that a double holds exactly. */
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    size_t places = (size_t)-number->exponent;
    /* One operation on two exact operands rounds correctly. */
    bool is_exact = number->digits - 1 < UINT64_C(1) << DBL_MANT_DIG && places < COUNT_OF(tens);

    number->value = is_exact ? number->value * (double)(int64_t)number->digits / tens[places]
                             : number_value(text, length, *number);
}

#endif
