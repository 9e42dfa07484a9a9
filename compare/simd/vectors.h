/*
 * Vector types and the few operations that C's operators lack, for one instruction set.
 * Names end in the lane width. max and min return `right` if either side is NaN, as x86 does.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "compare/model/shape.h"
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

#ifdef INTRINSIC
typedef VECTOR(long long, VECTOR_BYTES / 16) half_of_vector;
#endif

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
    half_of_vector halves;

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

#ifdef INTRINSIC /* The rest is for skim.h. */
typedef VECTOR(int8_t, VECTOR_BYTES) ints8;
typedef VECTOR(uint8_t, VECTOR_BYTES) words8;
typedef VECTOR(int16_t, VECTOR_BYTES / 2) ints16;
typedef VECTOR(uint16_t, VECTOR_BYTES / 2) words16;

#define UNROLLED _Pragma("GCC unroll 4")
#define SECOND_OF(...) SECOND_OF_THREE(__VA_ARGS__)
#define SECOND_OF_THREE(first, second, third) (second)
#define INTEGERS(values) ((INTRINSIC_INTEGERS)(values))
#define SPREAD(kind, left, right)                                                                  \
    ((__typeof__(left))INTRINSIC(max_##kind)(INTEGERS(left), INTEGERS(right)) -                    \
     (__typeof__(left))INTRINSIC(min_##kind)(INTEGERS(left), INTEGERS(right)))

#define DEFINE_DISTANCES(bits)                                                                     \
    DEFINE_BINARY(words##bits, distance##bits, SPREAD(epu##bits, left, right))                     \
    INLINE words##bits signed_distance##bits(ints##bits left, ints##bits right)                    \
    {                                                                                              \
        return SPREAD(epi##bits, (words##bits)left, (words##bits)right);                           \
    }                                                                                              \
    INLINE ints##bits absolute##bits(ints##bits values)                                            \
    {                                                                                              \
        return (ints##bits)INTRINSIC(abs_epi##bits)(INTEGERS(values));                             \
    }

/* A float's bits as a signed number of steps from zero. */
#define DEFINE_ORDINAL(bits)                                                                       \
    INLINE ints##bits ordinal##bits(ints##bits values)                                             \
    {                                                                                              \
        return ((values & INT##bits##_MAX) ^ (values < 0)) - (values < 0);                         \
    }

DEFINE_BINARY(words8, max_words8, INTRINSIC(max_epu8)(INTEGERS(left), INTEGERS(right)))
DEFINE_BINARY(words16, max_words16, INTRINSIC(max_epu16)(INTEGERS(left), INTEGERS(right)))
DEFINE_DISTANCES(8)
DEFINE_DISTANCES(16)
DEFINE_DISTANCES(32)
#if VECTOR_BYTES == 64
DEFINE_DISTANCES(64)
#else /* AVX2 has no 64-bit minimum, maximum or absolute value. */
INLINE words64 signed_distance64(ints64 left, ints64 right)
{
    words64 flip = (words64)(left > right);

    return (((words64)right - (words64)left) ^ flip) - flip;
}

DEFINE_BINARY(words64, distance64,
              signed_distance64((ints64)left ^ INT64_MIN, (ints64)right ^ INT64_MIN))

INLINE ints64 absolute64(ints64 values)
{
    return (ints64)signed_distance64(values, (ints64){0});
}
#endif
DEFINE_ORDINAL(8)
DEFINE_ORDINAL(16)
DEFINE_ORDINAL(32)
DEFINE_ORDINAL(64)

#define DEFINE_SUMS(bits, kind)                                                                    \
    INLINE reals##bits multiply_add##bits(reals##bits left, reals##bits right, reals##bits added)  \
    {                                                                                              \
        return INTRINSIC(fmadd_##kind)(left, right, added);                                        \
    }                                                                                              \
    INLINE reals##bits multiply_subtract##bits(reals##bits left, reals##bits right,                \
                                               reals##bits taken)                                  \
    {                                                                                              \
        return INTRINSIC(fmsub_##kind)(left, right, taken);                                        \
    }                                                                                              \
    INLINE double sum##bits(reals##bits reals)                                                     \
    {                                                                                              \
        double sum = 0;                                                                            \
                                                                                                   \
        for (int lane = 0; lane < LANES##bits; lane++)                                             \
            sum += reals[lane];                                                                    \
        return sum;                                                                                \
    }

DEFINE_SUMS(32, ps)
DEFINE_SUMS(64, pd)

/* Sums the squares of integers below 2^15 into 32-bit lanes, whatever their width. */
INLINE words32 small_squares(words16 words, int bits)
{
    words16 low = bits == 8 ? words & 0xFF : words, high = words >> 8;
    words32 sums = (words32)INTRINSIC(madd_epi16)(INTEGERS(low), INTEGERS(low));

    return bits == 8 ? sums + (words32)INTRINSIC(madd_epi16)(INTEGERS(high), INTEGERS(high)) : sums;
}

/* Field number `part` of each 32-bit lane, zero-extended. Wide values are their own only field. */
INLINE words8 slice(words8 bytes, int bits, int part)
{
    words32 lanes = (words32)bytes, order = {0};

    if (bits >= 32)
        return bytes;
    if (part == 0 || bits * (part + 1) == 32)
        return (words8)(part ? lanes >> (32 - bits) : lanes & ((1U << bits) - 1));
    for (int lane = 0; lane < LANES32; lane++) /* A shuffle makes bytes of 0x80 zero. */
        order[lane] = 0x80808000U + (unsigned)(4 * (lane % 4) + part);
    return (words8)INTRINSIC(shuffle_epi8)(INTEGERS(bytes), INTEGERS(order));
}

/* Converts all the floats of 8 or 16 bits in a vector. Those of 8 go by way of half precision. */
INLINE void split_floats(words16 stored, int bits, int bias, reals32 *parts)
{
    words16 halves[2] = {bits == 8 ? stored << 8 : stored, stored & 0xFF00};
    const int count = 32 / bits; /* GCC unrolls no loop whose test a sanitizer has to check. */

    if (bias == 127) { /* bfloat16 is the top of a float32. */
        parts[0] = (reals32)((words32)stored << 16);
        parts[1] = (reals32)((words32)stored & 0xFFFF0000);
        return;
    }
    if (bias == 7) { /* e4m3fn's exponent is one bit shorter than a half's. */
        halves[0] = (words16)((ints16)halves[0] >> 1) & 0xBF80;
        halves[1] = (words16)((ints16)stored >> 1) & 0xBF80;
    }
    UNROLLED for (int part = 0; part < count; part++)
    {
        half_of_vector half;

        /* A conversion from memory takes fewer operations than one from half of a register. */
        if (part % 2 == 0)
            __asm__("" : "+m"(halves[part / 2]));
        memcpy(&half, (const char *)halves + (size_t)part * sizeof half, sizeof half);
        parts[part] = INTRINSIC(cvtph_ps)(half);
    }
}

/* For masks. */
INLINE bool any_set(ints8 bytes)
{
#if VECTOR_BYTES == 64
    return _mm512_movepi8_mask(INTEGERS(bytes));
#else
    return _mm256_movemask_epi8(INTEGERS(bytes));
#endif
}
#endif
