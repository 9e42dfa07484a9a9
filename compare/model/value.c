#include "compare/model/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "compare/model/decimal.h"

__extension__ typedef __int128 int128;

enum {
    SHOWN_BYTES = 36,
    SHOWN_ITEMS = 4
};

#define LOAD(type, value) (*(const type *)(value))

static uint64_t load_bits(enum dtype type, const void *value)
{
    uint64_t bits = 0;

    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");
    memcpy(&bits, value, dtypes[type].size);
    return bits;
}

static double load_small_float(enum dtype type, const void *value)
{
    const struct dtype_info *info = &dtypes[type];
    unsigned bits = (unsigned)load_bits(type, value);
    unsigned sign_bit = 1U << (8 * info->size - 1), hidden_bit = 1U << info->fraction_bits;
    unsigned magnitude = bits & (sign_bit - 1), fraction = bits & (hidden_bit - 1);
    int exponent = (int)(magnitude >> info->fraction_bits);
    int lowest = info->min_exponent - info->fraction_bits;
    double number =
        exponent ? ldexp(hidden_bit + fraction, lowest + exponent - 1) : ldexp(fraction, lowest);

    if (type == DTYPE_E4M3FNUZ || type == DTYPE_E5M2FNUZ)
        number = bits == sign_bit ? NAN : number;
    else if (type == DTYPE_E4M3FN ? magnitude == sign_bit - 1 : magnitude >= sign_bit - hidden_bit)
        number = fraction ? NAN : INFINITY;
    return bits & sign_bit ? -number : number;
}

long double value_load(enum dtype type, const void *value)
{
    switch (type) {
    case DTYPE_I8:
        return LOAD(int8_t, value);
    case DTYPE_I16:
        return LOAD(int16_t, value);
    case DTYPE_I32:
        return LOAD(int32_t, value);
    case DTYPE_I64:
        return (long double)LOAD(int64_t, value);
    case DTYPE_U8:
        return LOAD(uint8_t, value);
    case DTYPE_U16:
        return LOAD(uint16_t, value);
    case DTYPE_U32:
        return LOAD(uint32_t, value);
    case DTYPE_U64:
        return (long double)LOAD(uint64_t, value);
    case DTYPE_F32:
        return LOAD(float, value);
    case DTYPE_F64:
        return LOAD(double, value);
    case DTYPE_E8M0:
        return LOAD(uint8_t, value) == UINT8_MAX ? NAN : ldexp(1, LOAD(uint8_t, value) - 127);
    case DTYPE_LONG_DOUBLE:
        return LOAD(long double, value);
    case DTYPE_DECIMAL:
        return LOAD(struct decimal, value).value;
    default:
        return load_small_float(type, value);
    }
}

struct number_pair load_number_pair(enum dtype golden_type, const void *golden,
                                    enum dtype actual_type, const void *actual, size_t at)
{
    const void *expected = dtype_at(golden_type, golden, at);
    const void *found = dtype_at(actual_type, actual, at);
    struct number_pair pair = {load_number(golden_type, expected), load_number(actual_type, found),
                               NAN};

    if (isfinite(pair.golden) && isfinite(pair.actual))
        pair.gap = golden_type == DTYPE_DECIMAL && actual_type == DTYPE_DECIMAL
                       ? decimal_gap(expected, found)
                       : fabsl(pair.actual - pair.golden);
    return pair;
}

uint64_t value_nan_bits(enum dtype type, const void *value)
{
    double narrowed;

    if (type >= DTYPE_BINARY_COUNT) {
        narrowed = (double)value_load(type, value);
        type = DTYPE_F64;
        value = &narrowed;
    }
    uint64_t bits = load_bits(type, value);
    return bits << (64 - dtypes[type].fraction_bits) | bits >> (8 * dtypes[type].size - 1);
}

/* The position of a number among the grid's values. The grid goes on past its largest value. */
static int128 wide_ordinal(const struct dtype_info *grid, long double number)
{
    int exponent = number == 0 ? grid->min_exponent : ilogbl(number);

    if (exponent < grid->min_exponent)
        exponent = grid->min_exponent;
    int128 ordinal = ((int128)(exponent - grid->min_exponent) << grid->fraction_bits) +
                     (int128)rintl(ldexpl(fabsl(number), grid->fraction_bits - exponent));
    return number < 0 ? -ordinal : ordinal;
}

/* The same, without library calls for the usual case: a double in the grid's normal range. */
static int128 ordinal(const struct dtype_info *grid, long double number)
{
    double magnitude = (double)fabsl(number);
    int dropped = DBL_MANT_DIG - 1 - grid->fraction_bits;
    uint64_t bits = load_bits(DTYPE_F64, &magnitude);
    int64_t below = grid->min_exponent + 1022; /* Double exponents under the grid's normals. */

    if (dropped < 0 || magnitude != fabsl(number) || (int64_t)(bits >> 52) <= below)
        return wide_ordinal(grid, number);
    if (dropped > 0) /* To nearest, ties to even. */
        bits = (bits + (UINT64_C(1) << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
    int64_t position = (int64_t)bits - (below << grid->fraction_bits);
    return number < 0 ? -position : position;
}

uint64_t value_ulps(enum dtype grid, long double golden, long double actual)
{
    int128 steps = ordinal(&dtypes[grid], actual) - ordinal(&dtypes[grid], golden);

    if (steps < 0)
        steps = -steps;
    return steps > UINT64_MAX ? UINT64_MAX : (uint64_t)steps;
}

void value_format_number(enum dtype type, long double number, char text[VALUE_TEXT_SIZE])
{
    if (type == DTYPE_LONG_DOUBLE || (fabsl(number) < 0x1p64L && number == truncl(number))) {
        snprintf(text, VALUE_TEXT_SIZE, "%.*Lg", LDBL_DECIMAL_DIG, number);
    } else if (dtypes[type].size <= sizeof(float)) {
        snprintf(text, VALUE_TEXT_SIZE, "%.*Lg", FLT_DECIMAL_DIG, number);
    } else {
        int digits = DBL_DIG;

        do
            snprintf(text, VALUE_TEXT_SIZE, "%.*Lg", digits, number);
        while (strtod(text, NULL) != (double)number && ++digits <= DBL_DECIMAL_DIG);
    }
}

static void format_bytes(const struct bytes *bytes, size_t from, char text[VALUE_TEXT_SIZE])
{
    const unsigned char *data = bytes->data;
    size_t start = bytes->size > SHOWN_BYTES && from > SHOWN_BYTES / 2 ? from - SHOWN_BYTES / 2 : 0;
    size_t at = start;

    append(text, VALUE_TEXT_SIZE, "%s\"", start ? "..." : "");
    for (; at < bytes->size && at < start + SHOWN_BYTES; at++)
        append(text, VALUE_TEXT_SIZE, data[at] < ' ' ? "\\x%02x" : "%c", data[at]);
    append(text, VALUE_TEXT_SIZE, "\"%s", at < bytes->size ? "..." : "");
}

static void format_item(enum dtype type, const void *value, size_t from, char text[VALUE_TEXT_SIZE])
{
    text[0] = '\0';
    if (type == DTYPE_BYTES)
        format_bytes(value, from, text);
    else
        value_format_number(type, load_number(type, value), text);
}

void value_format(enum dtype type, enum dtype item_type, const void *value, size_t from,
                  char text[VALUE_TEXT_SIZE])
{
    if (type != DTYPE_SEQUENCE) {
        format_item(type, value, from, text);
        return;
    }

    const struct sequence *sequence = value;
    size_t start = from < SHOWN_ITEMS ? 0 : from - 1, at = start;

    snprintf(text, VALUE_TEXT_SIZE, "%zu item%s (%s", sequence->count, PLURAL(sequence->count),
             start ? "..." : "");
    for (; at < sequence->count && at < start + SHOWN_ITEMS; at++) {
        char item[VALUE_TEXT_SIZE];

        format_item(item_type, dtype_at(item_type, sequence->items, at), 0, item);
        append(text, VALUE_TEXT_SIZE, "%s%s", at ? ", " : "", item);
    }
    append(text, VALUE_TEXT_SIZE, "%s)", at < sequence->count ? ", ..." : "");
}
