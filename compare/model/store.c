/* Numbers into their stored types, for code that works out new ones. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "compare/model/shape.h"
#include "compare/model/value.h"

static uint64_t integer_bits(enum dtype type, long double number)
{
    bool is_signed = dtype_is_signed_integer(type);
    long double span = (long double)(UINT64_MAX >> (64 - 8 * dtypes[type].size + is_signed));
    long double lowest = is_signed ? -span - 1 : 0;

    if (isnan(number))
        return 0;
    number = number > span ? span : number < lowest ? lowest : rintl(number);
    return number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
}

/* A float's bits are its number of steps from zero. */
static uint64_t small_float_bits(enum dtype type, long double number)
{
    uint64_t sign = UINT64_C(1) << (8 * dtypes[type].size - 1), nan = sign - 1;
    uint64_t beyond =
        type == DTYPE_E4M3FN ? nan : sign - (UINT64_C(1) << dtypes[type].fraction_bits);
    uint64_t steps = isfinite(number) ? value_ulps(type, 0, number) : UINT64_MAX;

    if (type == DTYPE_E8M0) /* It has no zero and no sign. */
        return min_u64(max_u64(steps, 1) - 1, UINT8_MAX);
    if (type == DTYPE_E4M3FNUZ || type == DTYPE_E5M2FNUZ)
        return steps >= sign ? sign : steps | (number < 0 && steps ? sign : 0);
    if (isnan(number))
        return nan;
    return (signbit(number) ? sign : 0) | min_u64(steps, beyond);
}

void store_number(enum dtype type, long double number, void *value)
{
    if (type == DTYPE_F32) {
        memcpy(value, &(float){(float)number}, sizeof(float));
    } else if (type == DTYPE_F64) {
        memcpy(value, &(double){(double)number}, sizeof(double));
    } else if (type == DTYPE_LONG_DOUBLE) {
        memcpy(value, &number, sizeof number);
    } else {
        uint64_t bits =
            dtype_is_integer(type) ? integer_bits(type, number) : small_float_bits(type, number);

        memcpy(value, &bits, dtypes[type].size);
    }
}
