#include "compare/simd/simd.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SIMD simd_avx2
#define SIMD_NAME "avx2"
#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,fma,f16c")))
#define INTRINSIC(name) _mm256_##name
#define INTRINSIC_INTEGERS __m256i

#include "compare/simd/instances.h"
#endif
