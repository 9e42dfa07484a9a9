#include "compare/simd/simd.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SIMD simd_avx512
#define SIMD_NAME "avx512"
#define VECTOR_BYTES 64
#define TARGET __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#define INTRINSIC(name) _mm512_##name
#define INTRINSIC_INTEGERS __m512i

#include "compare/simd/instances.h"
#endif
