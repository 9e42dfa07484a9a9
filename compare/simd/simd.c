#include "compare/simd/simd.h"

#include <strings.h>

static const struct kernels kernels_scalar = {.name = "scalar"};

const struct kernels *kernels_available(size_t position)
{
    const struct kernels *sets[4];
    size_t count = 0;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        sets[count++] = &kernels_avx512;
    if (__builtin_cpu_supports("avx2"))
        sets[count++] = &kernels_avx2;
#endif
    sets[count++] = &kernels_baseline;
    sets[count++] = &kernels_scalar;
    return position < count ? sets[position] : NULL;
}

const struct kernels *kernels_find(const char *name)
{
    const struct kernels *set;

    for (size_t i = 0; (set = kernels_available(i)); i++)
        if (strcasecmp(set->name, name) == 0)
            break;
    return set;
}

void swap_bytes(void *values, size_t count, size_t size)
{
    kernels_available(0)->swap_bytes(values, count, size);
}
