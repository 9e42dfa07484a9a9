#include "compare/simd/simd.h"

#include <strings.h>

static const struct simd simd_scalar = {.name = "scalar"};

const struct simd *simd_available(size_t position)
{
    const struct simd *sets[4];
    size_t count = 0;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        sets[count++] = &simd_avx512;
    /* Every processor with these two has F16C too, which older compilers cannot ask about. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &simd_avx2;
#endif
    sets[count++] = &simd_baseline;
    sets[count++] = &simd_scalar;
    return position < count ? sets[position] : NULL;
}

const struct simd *simd_find(const char *name)
{
    const struct simd *set;

    for (size_t i = 0; (set = simd_available(i)); i++)
        if (strcasecmp(set->name, name) == 0)
            break;
    return set;
}

void swap_bytes(void *values, size_t count, size_t size)
{
    simd_available(0)->swap_bytes(values, count, size);
}
