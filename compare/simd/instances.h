/*
 * Instantiates the loops for every type. The including file names the instruction set with
 * SIMD, SIMD_NAME, VECTOR_BYTES and TARGET, and on x86 its INTRINSIC prefix.
 */
#include "compare/simd/vectors.h"

#define NAME i8
#define STORED int8_t
#define BITS 8
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME i16
#define STORED int16_t
#define BITS 16
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME i32
#define STORED int32_t
#define BITS 32
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME i64
#define STORED int64_t
#define BITS 64
#define WIDTH 64
#define INTEGER
#include "compare/simd/screen.h"

#define NAME u8
#define STORED uint8_t
#define BITS 8
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME u16
#define STORED uint16_t
#define BITS 16
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME u32
#define STORED uint32_t
#define BITS 32
#define WIDTH 32
#define INTEGER
#include "compare/simd/screen.h"

#define NAME u64
#define STORED uint64_t
#define BITS 64
#define WIDTH 64
#define INTEGER
#include "compare/simd/screen.h"

#define NAME e4m3fn
#define STORED int8_t
#define BITS 8
#define WIDTH 32
#define SMALL_FLOAT 3, 7, 0x7F
#include "compare/simd/screen.h"

#define NAME e5m2
#define STORED int8_t
#define BITS 8
#define WIDTH 32
#define SMALL_FLOAT 2, 15, 0x7C
#include "compare/simd/screen.h"

#define NAME f16
#define STORED int16_t
#define BITS 16
#define WIDTH 32
#define SMALL_FLOAT 10, 15, 0x7C00
#include "compare/simd/screen.h"

#define NAME bf16
#define STORED int16_t
#define BITS 16
#define WIDTH 32
#define SMALL_FLOAT 7, 127, 0x7F80
#include "compare/simd/screen.h"

#define NAME f32
#define STORED int32_t
#define BITS 32
#define WIDTH 32
#define NATIVE_FLOAT
#include "compare/simd/screen.h"

#define NAME f64
#define STORED int64_t
#define BITS 64
#define WIDTH 64
#define NATIVE_FLOAT
#include "compare/simd/screen.h"

#define NAME widened
#define STORED int64_t
#define BITS 64
#define WIDTH 64
#define WIDENED_FLOAT
#include "compare/simd/screen.h"

INLINE words64 swap_neighbours(words64 words, int bits, uint64_t low_halves)
{
    return (words & low_halves) << bits | (words >> bits & low_halves);
}

INLINE void swap_vector(char *bytes, size_t length, size_t size)
{
    words64 words = {0};

    memcpy(&words, bytes, length);
    words = swap_neighbours(words, 8, UINT64_C(0x00FF00FF00FF00FF));
    if (size >= 4)
        words = swap_neighbours(words, 16, UINT64_C(0x0000FFFF0000FFFF));
    if (size == 8)
        words = swap_neighbours(words, 32, UINT32_MAX);
    memcpy(bytes, &words, length);
}

static TARGET void swap_each(void *values, size_t count, size_t size)
{
    size_t left = size > 1 ? count * size : 0;
    char *next = values;

    for (; left >= VECTOR_BYTES; left -= VECTOR_BYTES, next += VECTOR_BYTES)
        swap_vector(next, VECTOR_BYTES, size);
    if (left)
        swap_vector(next, left, size);
}

const struct simd SIMD = {
    .name = SIMD_NAME,
    .types =
        {
            [DTYPE_I8] = &simd_i8,
            [DTYPE_I16] = &simd_i16,
            [DTYPE_I32] = &simd_i32,
            [DTYPE_I64] = &simd_i64,
            [DTYPE_U8] = &simd_u8,
            [DTYPE_U16] = &simd_u16,
            [DTYPE_U32] = &simd_u32,
            [DTYPE_U64] = &simd_u64,
            [DTYPE_E4M3FN] = &simd_e4m3fn,
            [DTYPE_E5M2] = &simd_e5m2,
            [DTYPE_F16] = &simd_f16,
            [DTYPE_BF16] = &simd_bf16,
            [DTYPE_F32] = &simd_f32,
            [DTYPE_F64] = &simd_f64,
        },
    .widened = &simd_widened,
    .swap_bytes = swap_each,
};
