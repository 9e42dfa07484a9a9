/* 128-bit vectors, which every 64-bit x86 and Arm processor has. */
#define SIMD simd_baseline
#define SIMD_NAME "baseline"
#define VECTOR_BYTES 16
#define TARGET

#include "compare/simd/instances.h"
