#include "readers/hdf5/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "compare/model/shape.h"
#include "compare/simd/simd.h"

enum {
    MAX_EXPONENT_BITS = 24
};

static bool fits(const struct hdf5_number *number, struct bit_range range)
{
    return range.count > 0 && range.first + range.count <= 8 * number->size;
}

static bool fills_its_bytes(const struct hdf5_number *number, enum dtype type)
{
    return dtypes[type].size == number->size && number->value.count == 8 * number->size;
}

static void describe_integer(struct hdf5_number *number)
{
    number->dtype = number->is_signed ? DTYPE_I8 : DTYPE_U8;
    while (8 * dtypes[number->dtype].size < min_u64(number->value.count, 64))
        number->dtype++;
    number->is_plain = fills_its_bytes(number, number->dtype);
    number->is_wide = number->value.count > 64;
}

static bool is_standard_float(const struct hdf5_number *number, enum dtype type)
{
    size_t fraction_bits = (size_t)dtypes[type].fraction_bits;

    return fills_its_bytes(number, type) && number->has_hidden_bit && number->fraction.first == 0 &&
           number->fraction.count == fraction_bits && number->exponent.first == fraction_bits &&
           number->sign_bit == fraction_bits + number->exponent.count &&
           number->sign_bit == 8 * number->size - 1 &&
           number->bias == 1 - dtypes[type].min_exponent;
}

/* FP4, FP6 and most FP8 types spend their top exponent on numbers. Taking those for NaN would
 * make different values match. */
static bool has_infinity(const struct hdf5_number *number)
{
    return number->value.count > 8;
}

static bool holds_all(enum dtype type, const struct hdf5_number *number)
{
    const struct dtype_info *info = &dtypes[type];
    long fraction_bits = (long)number->fraction.count - !number->has_hidden_bit;
    long highest = (1L << number->exponent.count) - 1 - has_infinity(number) - number->bias;

    return fraction_bits <= info->fraction_bits && highest <= 1 - info->min_exponent &&
           1 - number->bias >= info->min_exponent;
}

static bool describe_float(hid_t type, struct hdf5_number *number)
{
    if (H5Tget_fields(type, &number->sign_bit, &number->exponent.first, &number->exponent.count,
                      &number->fraction.first, &number->fraction.count) < 0 ||
        !fits(number, number->exponent) || !fits(number, number->fraction) ||
        number->sign_bit >= 8 * number->size || number->exponent.count > MAX_EXPONENT_BITS ||
        H5Tget_ebias(type) >> MAX_EXPONENT_BITS)
        return false;
    number->bias = (long)H5Tget_ebias(type);
    number->has_hidden_bit = H5Tget_norm(type) == H5T_NORM_IMPLIED;
    for (number->dtype = DTYPE_E4M3FN; number->dtype < DTYPE_BINARY_COUNT; number->dtype++)
        if ((number->is_plain = is_standard_float(number, number->dtype)))
            return true;
    number->dtype = holds_all(DTYPE_F32, number)   ? DTYPE_F32
                    : holds_all(DTYPE_F64, number) ? DTYPE_F64
                                                   : DTYPE_LONG_DOUBLE;
    number->is_plain = number->dtype == DTYPE_LONG_DOUBLE && H5Tequal(type, H5T_NATIVE_LDOUBLE) > 0;
    number->is_wide = !number->is_plain && (!holds_all(number->dtype, number) ||
                                            number->fraction.count + number->has_hidden_bit > 64);
    return true;
}

bool hdf5_number_describe(hid_t type, struct hdf5_number *number)
{
    H5T_class_t class = H5Tget_class(type);
    H5T_order_t order = H5Tget_order(type);
    int first_bit = H5Tget_offset(type);

    *number = (struct hdf5_number){
        .size = H5Tget_size(type),
        .big_endian = order == H5T_ORDER_BE,
        .is_signed = class == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2,
        .value = {(size_t)first_bit, H5Tget_precision(type)},
    };
    if (first_bit < 0 || !fits(number, number->value) || order == H5T_ORDER_VAX)
        return false;
    if (class == H5T_FLOAT)
        return describe_float(type, number);
    describe_integer(number);
    return true;
}

/* Up to 64 bits, counted from the least significant. */
static uint64_t bits_at(const struct hdf5_number *number, const char *from, size_t first,
                        size_t count)
{
    uint64_t bits = 0;

    for (size_t done = 0; done < count;) {
        size_t byte = (first + done) / 8, shift = (first + done) % 8;
        uint64_t part = (unsigned char)from[number->big_endian ? number->size - 1 - byte : byte];

        bits |= part >> shift << done;
        done += 8 - shift;
    }
    return count < 64 ? bits & ((UINT64_C(1) << count) - 1) : bits;
}

static bool all_bits_are(const struct hdf5_number *number, const char *from, size_t first,
                         size_t count, bool set)
{
    for (size_t at = first; at < first + count; at++)
        if (bits_at(number, from, at, 1) != set)
            return false;
    return true;
}

uint64_t hdf5_number_integer(const struct hdf5_number *number, const char *from)
{
    size_t count = min_u64(number->value.count, 64);
    uint64_t bits = bits_at(number, from, number->value.first, count);

    if (number->is_signed && count < 64 && 2 * bits >> count)
        bits |= UINT64_MAX << count;
    return bits;
}

static bool decode_integer(const struct hdf5_number *number, const char *from, void *value)
{
    uint64_t bits = hdf5_number_integer(number, from);

    memcpy(value, &bits, dtypes[number->dtype].size);
    return !number->is_wide ||
           all_bits_are(number, from, number->value.first + 64, number->value.count - 64,
                        number->is_signed && bits >> 63);
}

static bool load_magnitude(const struct hdf5_number *number, const char *from, long double *result)
{
    const struct bit_range *fraction = &number->fraction;
    long exponent = (long)bits_at(number, from, number->exponent.first, number->exponent.count);

    if (has_infinity(number) && exponent == (1L << number->exponent.count) - 1) {
        size_t payload_bits = fraction->count - !number->has_hidden_bit;

        *result = all_bits_are(number, from, fraction->first, payload_bits, false) ? INFINITY : NAN;
        return true;
    }

    size_t kept = min_u64(fraction->count, 64 - (size_t)number->has_hidden_bit);
    size_t dropped = fraction->count - kept;
    long double digits = (long double)bits_at(number, from, fraction->first + dropped, kept);
    int scale =
        (int)((exponent ? exponent : 1) - number->bias - (long)kept + !number->has_hidden_bit);

    if (number->has_hidden_bit && exponent)
        digits += ldexpl(1, (int)kept);
    *result = ldexpl(digits, scale);
    return ldexpl(*result, -scale) == digits &&
           all_bits_are(number, from, fraction->first, dropped, false);
}

static bool decode_float(const struct hdf5_number *number, const char *from, void *value)
{
    long double result;
    bool is_exact = load_magnitude(number, from, &result);

    if (bits_at(number, from, number->sign_bit, 1))
        result = -result;
    if (number->dtype == DTYPE_F32)
        *(float *)value = (float)result;
    else if (number->dtype == DTYPE_F64)
        *(double *)value = (double)result;
    else
        *(long double *)value = result;
    return is_exact;
}

/* Inlined with a constant size, each copy is one move. */
static inline void gather_sized(const char *from, ptrdiff_t stride, size_t count, size_t size,
                                char *values)
{
#pragma GCC unroll 4
    for (size_t at = 0; at < count; at++)
        memcpy(values + at * size, from + (ptrdiff_t)at * stride, size);
}

static void gather(const char *from, ptrdiff_t stride, size_t count, size_t size, char *values)
{
    if (stride == (ptrdiff_t)size)
        memcpy(values, from, count * size);
    else if (size == 4)
        gather_sized(from, stride, count, 4, values);
    else if (size == 8)
        gather_sized(from, stride, count, 8, values);
    else if (size == 2)
        gather_sized(from, stride, count, 2, values);
    else if (size == 1)
        gather_sized(from, stride, count, 1, values);
    else
        gather_sized(from, stride, count, size, values);
}

bool hdf5_number_decode(const struct hdf5_number *number, const char *from, ptrdiff_t stride,
                        size_t count, void *values)
{
    bool is_exact = true;

    if (number->is_plain) {
        gather(from, stride, count, number->size, values);
        if (number->big_endian)
            swap_bytes(values, count, number->size);
        return true;
    }
    for (size_t at = 0; at < count && is_exact; at++)
        is_exact = (dtype_is_integer(number->dtype) ? decode_integer : decode_float)(
            number, from + (ptrdiff_t)at * stride,
            (char *)values + at * dtypes[number->dtype].size);
    return is_exact;
}

size_t hdf5_number_hex(const struct hdf5_number *number, const char *from, char *text)
{
    size_t length = 0;

    text[length++] = '0';
    text[length++] = 'x';
    for (size_t digit = (number->value.count + 3) / 4; digit-- > 0;) {
        uint64_t bits = bits_at(number, from, number->value.first + 4 * digit,
                                min_u64(4, number->value.count - 4 * digit));

        if (bits || length > 2 || digit == 0)
            text[length++] = "0123456789abcdef"[bits];
    }
    return length;
}
