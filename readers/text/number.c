#include "readers/text/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    EXACT_IN_LONG_DOUBLE = 27, /* The largest such power of ten. */
    SAFE_PLACES = 300, /* Within ten to this power, a double neither overflows nor vanishes. */
    MAX_EXPONENT = 9999,
};

static const long double powers[EXACT_IN_LONG_DOUBLE + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

struct mantissa {
    uint64_t digits;
    uint32_t tail;
    int significant, dropped;
};

/* Takes the digits beyond the nineteenth. Trailing zeros leave the hash as it is. */
static const char *scan_overflow(const char *at, struct mantissa *mantissa)
{
    for (; is_digit(*at); at++) {
        unsigned digit = (unsigned)(*at - '0');

        if (!mantissa->dropped && mantissa->digits <= (UINT64_MAX - digit) / 10) {
            mantissa->digits = mantissa->digits * 10 + digit;
            mantissa->significant++;
            continue;
        }
        mantissa->dropped++;
        if (digit) {
            uint64_t mixed =
                ((uint64_t)mantissa->tail << 32 | (unsigned)mantissa->dropped << 4 | digit) *
                UINT64_C(0x9E3779B97F4A7C15);

            mantissa->tail =
                (uint32_t)((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32) | 1;
        }
    }
    return at;
}

static inline const char *scan_digits(const char *at, struct mantissa *mantissa)
{
    uint64_t digits = mantissa->digits;

    while (digits == 0 && *at == '0')
        at++;

    const char *first = at;
    for (int room = PLAIN_DIGITS - mantissa->significant; room > 0 && is_digit(*at); room--)
        digits = digits * 10 + (unsigned)(*at++ - '0');
    mantissa->digits = digits;
    mantissa->significant += (int)(at - first);
    return is_digit(*at) ? scan_overflow(at, mantissa) : at;
}

size_t invisible_length(const char *text)
{
    /* No-break, figure, thin, zero-width and narrow no-break spaces. */
    static const char *const invisible[] = {"\xC2\xA0",     "\xE2\x80\x87", "\xE2\x80\x89",
                                            "\xE2\x80\x8B", "\xE2\x80\xAF", BYTE_ORDER_MARK};

    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < COUNT_OF(invisible); i++)
        if (strncmp(text, invisible[i], strlen(invisible[i])) == 0)
            return strlen(invisible[i]);
    return 0;
}

/* Goes on after the first group, over each mark that three digits follow. */
static const char *scan_groups(const char *at, char usual_mark, struct mantissa *mantissa)
{
    for (;;) {
        size_t mark = *at == usual_mark || *at == '\'' ? 1 : invisible_length(at);

        if (!mark || strspn(at + mark, "0123456789") != 3)
            return at;
        at = scan_digits(at + mark, mantissa);
    }
}

/* Fortran writes D or Q where C writes E. */
static const char *scan_exponent(const char *at, int *exponent)
{
    if ((*at | 0x20) != 'e' && (*at | 0x20) != 'd' && (*at | 0x20) != 'q')
        return at;

    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    int size = 0;
    if (!is_digit(*digit))
        return at;
    for (; is_digit(*digit); digit++)
        size = size > MAX_EXPONENT / 10 ? MAX_EXPONENT : size * 10 + (*digit - '0');
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

/* Fortran never prints a mantissa below 0.1, so "0.0000-123" is likely two numbers. */
static const char *scan_bare_exponent(const char *first, const char *at, enum bare_exponents when,
                                      int *exponent)
{
    if ((*at != '-' && *at != '+') || when == BARE_NEVER)
        return at;

    const char *point = first + strspn(first, "0123456789");
    if (*point != '.' || at[1] == '0' || strspn(at + 1, "0123456789") != 3 || at[4] == '.' ||
        isalpha((unsigned char)at[4]))
        return at;
    if (when == BARE_LIKELY &&
        (point - first > 1 || at - point <= 3 || strspn(first, "0.") > (size_t)(point + 1 - first)))
        return at;
    *exponent += (int)strtol(at, NULL, 10);
    return at + 4;
}

/* "nan" may have a payload, as in glibc's "nan(0x1)" and Microsoft's "-nan(ind)". */
static size_t scan_non_finite(const char *text, struct decimal *number)
{
    if (strncasecmp(text, "inf", 3) == 0) {
        number->value *= INFINITY;
        return strncasecmp(text, "infinity", 8) == 0 ? 8 : 3;
    }
    if (strncasecmp(text, "nan", 3) != 0)
        return 0;
    number->value = copysign(NAN, number->value);
    if (text[3] != '(')
        return 3;

    size_t payload = strspn(text + 4, "0123456789abcdefinsxABCDEFINSX");
    return payload <= 18 && text[4 + payload] == ')' ? payload + 5 : 3;
}

/* 1e400 and 2e400 would both read as infinity, so neither is a number. */
static bool fits_double(const char *text, size_t length, const struct decimal *number)
{
    if (number->digits == 0 || abs(number->exponent + number->significant) < SAFE_PLACES)
        return true;

    double value = number_value(text, length, *number);
    return value != 0 && isfinite(value);
}

size_t number_scan(const char *text, const struct spelling *spelling, struct decimal *number)
{
    const char *first = text + (*text == '-' || *text == '+');
    struct mantissa mantissa = {0};
    const char *at = scan_digits(first, &mantissa);
    int exponent = 0;

    *number = (struct decimal){.value = *text == '-' ? -1 : 1};
    if (spelling->digit_groups && at > first && at - first <= 3 && *first != '0')
        at = scan_groups(at, spelling->decimal_comma ? '.' : ',', &mantissa);
    if (*at == '.' ? at > first || is_digit(at[1])
                   : *at == ',' && spelling->decimal_comma && at > first && is_digit(at[1])) {
        const char *fraction = at + 1;

        at = scan_digits(fraction, &mantissa);
        exponent = (int)(fraction - at);
    }
    if (at == first) {
        size_t length = scan_non_finite(first, number);

        return length ? length + (size_t)(first - text) : 0;
    }

    const char *end = scan_exponent(at, &exponent);
    if (end == at)
        end = scan_bare_exponent(first, at, spelling->bare_exponents, &exponent);

    size_t length = (size_t)(end - text);
    if (length > MAX_NUMBER_LENGTH)
        return 0;
    number->digits = mantissa.digits;
    number->tail = mantissa.tail;
    number->exponent = (int16_t)(exponent + mantissa.dropped);
    number->significant = (uint8_t)mantissa.significant;
    number->has_exponent = end != at;
    return fits_double(text, length, number) ? length : 0;
}

/* Without a decimal point, strtod reads the same in every locale. */
static double convert_slowly(const char *text, size_t length, const struct decimal *number)
{
    char plain[MAX_NUMBER_LENGTH + 16];
    int used = 0;

    for (size_t at = 0; at < length && (at == 0 || !strchr("eEdDqQ+-", text[at])); at++)
        if (is_digit(text[at]) && (used || text[at] != '0'))
            plain[used++] = text[at];
    snprintf(plain + used, 16, "e%d", number->exponent + number->significant - used);
    return strtod(plain, NULL);
}

static double magnitude_of(const char *text, size_t length, const struct decimal *number)
{
    int places = abs(number->exponent);

    if (number->digits == 0)
        return 0;
    if (!number->tail && places <= EXACT_IN_LONG_DOUBLE) {
        long double digits = (long double)number->digits;
        long double wide = number->exponent < 0 ? digits / powers[places] : digits * powers[places];
        long double mirrored = wide + (wide - (double)wide);

        /* Rounding twice errs only from exactly halfway, where the mirror is a double too. */
        if (mirrored == wide || mirrored != (double)mirrored)
            return (double)wide;
    }
    return convert_slowly(text, length, number);
}

double number_value(const char *text, size_t length, struct decimal number)
{
    return number.value * (isfinite(number.value) ? magnitude_of(text, length, &number) : 1);
}
