/* Those of Accel-Sim's other applications that `init` must know something of. */
#include "readers/suites/suites.h"

/* clang-format off */
static const struct program programs[] = {
    /* The microbenchmarks store the cycle counter beside their results. */
    {"mem_bw", .exclude = "'*/arg[67]/*'"},
    {"@(l[12]_bw_*|l[12]_lat|l1_shared_bw|mem_lat|shared_bw|shared_lat|MaxFlops|atomic_add_*)",
     .exclude = "'*/arg[01]/*'"},

    /* LonestarGPU and Dragon go on until nothing changes, or take work from queues. */
    {"lonestar-bfs*", NULL, {{"text", "bfs-output.txt"}}, .has_races = true},
    {"lonestar-sssp*", NULL, {{"text", "sssp-output.txt"}}, .has_races = true},
    {"lonestar-mst", NULL, {{"text", .lines = " result: weight: "}}, .has_races = true},
    {"lonestar-dmr", .success = "^0 final bad triangles", .has_races = true},
    {"lonestar-bh", .has_races = true},
    {"test@(Amr|Bfs|Join|Sssp)?(-cdp)", .only_with = "?(* )@(-e|--verify)?( *)",
     .checks_itself = true, .has_races = true},
    {"test@(Amr|Bfs|Join|Sssp)?(-cdp)", .has_races = true},
};
/* clang-format on */

const struct benchmark_suite other_programs = {.prefix = "", .suffix = "", PROGRAMS(programs)};
