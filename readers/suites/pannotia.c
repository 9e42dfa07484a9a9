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
