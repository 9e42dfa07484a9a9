/* Those of Accel-Sim's other applications that `init` must know something of. */
#include "readers/suites/suites.h"

/* clang-format off */
static const struct program programs[] = {
    /* The microbenchmarks store the cycle counter beside their results. */
    {"mem_bw", .exclude = "'*/arg[67]/*'"},
    {"@(l[12]_bw_*|l[12]_lat|l1_shared_bw|mem_lat|shared_bw|shared_lat|MaxFlops|atomic_add_*)",
     .exclude = "'*/arg[01]/*'"},

    /* LonestarGPU and Dragon go on until nothing changes, or take work from queues. */
    {"lonestar-bfs*", NULL, {{"text", "bfs-output.txt"}}, HAS_RACES},
    {"lonestar-sssp*", NULL, {{"text", "sssp-output.txt"}}, HAS_RACES},
    {"lonestar-mst", NULL, {{"text", .lines = " result: weight: "}}, HAS_RACES},
    {"lonestar-dmr", .success = "^0 final bad triangles", HAS_RACES},
    {"lonestar-bh", HAS_RACES},
    {"test@(Amr|Bfs|Join|Sssp)?(-cdp)", .only_with = "?(* )@(-e|--verify)?( *)",
     .checks_itself = true, HAS_RACES},
    {"test@(Amr|Bfs|Join|Sssp)?(-cdp)", HAS_RACES},
};
/* clang-format on */

const struct benchmark_suite other_programs = {.prefix = "", .suffix = "", PROGRAMS(programs)};
