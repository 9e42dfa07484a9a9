/*
 * Vector types and the few operations that C's operators lack, for one instruction set.
 * Names end in the lane width. max and min return `right` if either side is NaN, as x86 does.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "compare/simd/simd.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define VECTOR(type, lanes) type __attribute__((vector_size(sizeof(type) * (lanes))))
#define PASTE(left, right) left##right
#define JOIN(left, right) PASTE(left, right)

#define LANES32 (VECTOR_BYTES / 4)
#define LANES64 (VECTOR_BYTES / 8)

typedef float number32;
typedef double number64;
typedef VECTOR(float, LANES32) reals32;
typedef VECTOR(double, LANES64) reals64;
typedef VECTOR(int32_t, LANES32) ints32; /* Also the masks that comparisons give. */
typedef VECTOR(int64_t, LANES64) ints64;
typedef VECTOR(uint32_t, LANES32) words32;
typedef VECTOR(uint64_t, LANES64) words64;

#define SELECT(type, mask, chosen, otherwise)                                                      \
    ((type)(((__typeof__(mask))(chosen) & (mask)) | ((__typeof__(mask))(otherwise) & ~(mask))))

#define DEFINE_BINARY(type, name, expression)                                                      \
    INLINE type name(type left, type right)                                                        \
    {                                                                                              \
        return (type)(expression);                                                                 \
    }

#ifdef INTRINSIC
DEFINE_BINARY(reals32, max32, INTRINSIC(max_ps)(left, right))
DEFINE_BINARY(reals64, max64, INTRINSIC(max_pd)(left, right))
DEFINE_BINARY(reals32, min32, INTRINSIC(min_ps)(left, right))
DEFINE_BINARY(reals64, min64, INTRINSIC(min_pd)(left, right))
DEFINE_BINARY(words32, max_words32,
              INTRINSIC(max_epu32)((INTRINSIC_INTEGERS)left, (INTRINSIC_INTEGERS)right))
#else
DEFINE_BINARY(reals32, max32, SELECT(reals32, left > right, left, right))
DEFINE_BINARY(reals64, max64, SELECT(reals64, left > right, left, right))
DEFINE_BINARY(reals32, min32, SELECT(reals32, left < right, left, right))
DEFINE_BINARY(reals64, min64, SELECT(reals64, left < right, left, right))
DEFINE_BINARY(words32, max_words32, SELECT(words32, left > right, left, right))
#endif
DEFINE_BINARY(words64, max_words64, SELECT(words64, left > right, left, right))

/* Unsigned to real, rounded once. Only AVX-512 has instructions for it. */
INLINE reals32 to_reals32(words32 words)
{
    return __builtin_convertvector((ints32)(words >> 16), reals32) * 65536.0F +
           __builtin_convertvector((ints32)(words & 0xFFFF), reals32);
}

INLINE reals64 to_reals64(words64 words)
{
    /* Each half becomes the fraction of a power of two, which is then subtracted. */
    reals64 high = (reals64)(words >> 32 | UINT64_C(0x4530000000000000));
    reals64 low = (reals64)((words & UINT32_MAX) | UINT64_C(0x4330000000000000));

    return (high - (0x1p84 + 0x1p52)) + low;
}

/* Loads integers of `size` bytes, 1 or 2, and extends each to a 32-bit lane. */
INLINE ints32 extend(const void *narrow, size_t size, bool is_signed)
{
#ifdef INTRINSIC
#if VECTOR_BYTES == 64
    __m256i halves;
#else
    __m128i halves;
#endif

    if (size == 2) {
        memcpy(&halves, narrow, sizeof halves);
        return (ints32)(is_signed ? INTRINSIC(cvtepi16_epi32)(halves)
                                  : INTRINSIC(cvtepu16_epi32)(halves));
    }
    __m128i bytes = LANES32 == 8 ? _mm_loadl_epi64(narrow) : _mm_loadu_si128(narrow);
    return (ints32)(is_signed ? INTRINSIC(cvtepi8_epi32)(bytes) : INTRINSIC(cvtepu8_epi32)(bytes));
#else
    ints32 lanes = {0};

    for (int lane = 0; lane < LANES32; lane++) {
        int32_t bits =
            size == 2 ? ((const uint16_t *)narrow)[lane] : ((const uint8_t *)narrow)[lane];
        int32_t sign = is_signed ? 1 << (8 * size - 1) : 0;

        lanes[lane] = (bits ^ sign) - sign;
    }
    return lanes;
#endif
}
