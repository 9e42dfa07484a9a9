#include "compare/scan/engine.h"

#include <omp.h>

#include "compare/simd/simd.h"

struct engine engine_default(void)
{
    return (struct engine){.simd = simd_available(0), .threads = omp_get_max_threads()};
}
