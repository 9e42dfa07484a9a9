#include "compare/scan/engine.h"

#include "base/threads.h"
#include "compare/simd/simd.h"

struct engine engine_default(void)
{
    return (struct engine){.simd = simd_available(0), .threads = threads_available()};
}
