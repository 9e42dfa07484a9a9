#include "readers/text/format.h"

static const struct rule checksum = {.tolerance = {.rel = 0.005}};

/* Only the first 17 rows are printed. The checksum covers the whole plane. */
static const struct text_format format = {
    .header = {{"grid x", TEXT_COUNT},
               {"grid y", TEXT_EXACT},
               {"grid z", TEXT_EXACT},
               {"atoms", TEXT_EXACT},
               {"checksum", .rule = &checksum}},
    .record = {{"potential"}},
    .shape = {"17", "grid x"},
    .axes = {"grid row", "grid column"},
};

const struct reader parboil_cp = {
    .name = "parboil/cp",
    .summary = "text: grid size, atom count, a checksum, and 17 rows of potentials",
    .rule = {.tolerance = {.abs = 0.005, .rel = 0.005}},
    .text = &format,
};
