/* Pannotia. docs/suites.md gives the reason for each default. */
#include "readers/suites/suites.h"

#define DISABLED "the call that writes result.out is commented out in the program's source"

static const struct reader readers[] = {
    {"pannotia/bc", "text: each node's centrality",
     FORMAT(.record = {{"centrality"}}, .axes = {"node"}), BOUNDS(.abs = 1e-6, .rel = 1e-4),
     .missing_hint = DISABLED},

    {"pannotia/color", "text: each node's index and colour", PER_NODE("colour")},

    {"pannotia/mis", "text: whether each node is in the set",
     FORMAT(.record = {{"membership"}}, .axes = {"node"}), .missing_hint = DISABLED},

    /* On a million nodes a rank is one printed digit, so only the total would notice all zeros. */
    {"pannotia/pagerank", "text: each node's rank", FORMAT(.record = {{"rank"}}, .axes = {"node"}),
     .rule = {.tolerance = {.abs = 1e-6, .rel = 1e-4}, .whole[WHOLE_TOTAL] = {true, 0.05}}},

    {"pannotia/sssp", "text: each node's index and distance", PER_NODE("distance")},
};

const struct reader_table pannotia_readers = {readers, COUNT_OF(readers)};

/* clang-format off */
static const struct program programs[] = {
    {"bc", "./data/1k_128k.gr", {{"pannotia/bc", "result.out", .is_optional = true}}},
    {"color_max", "./data/ecology1.graph 1", {{"pannotia/color", "result.out"}}},
    {"color_maxmin", "./data/ecology1.graph 1", {{"pannotia/color", "result.out"}}},
    {"fw", "./data/256_16384.gr 1", .only_with = "* 1", .checks_itself = true},
    {"fw", .note = "It checks itself only if its second argument is 1."},
    {"fw_block", "./data/256_16384.gr 1", .only_with = "* 1", .checks_itself = true},
    {"fw_block", .note = "It checks itself only if its second argument is 1."},
    {"mis", "./data/ecology1.graph 1", {{"pannotia/mis", "result.out", .is_optional = true}}},
    {"pagerank", "./data/coAuthorsDBLP.graph 1", {{"pannotia/pagerank", "result.out"}}},
    {"pagerank_spmv", "./data/coAuthorsDBLP.graph 1", {{"pannotia/pagerank", "result.out"}}},
    {"sssp", "./data/USA-road-d.NY.gr 0", {{"pannotia/sssp", "result.out"}}},
    {"sssp_ell", "./data/USA-road-d.NY.gr 0", {{"pannotia/sssp", "result.out"}}},
};
/* clang-format on */

const struct benchmark_suite pannotia_suite = {"pannotia", "Pannotia", "",
                                               "",         "pannotia", PROGRAMS(programs)};
