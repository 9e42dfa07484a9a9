#include "readers/suites/parboil/cp.h"

static const struct rule checksum = {.tolerance = {.rel = 0.005}};

static const struct text_format format = CP_FORMAT(&checksum);

const struct reader parboil_cp = {
    .name = "parboil/cp",
    .summary = "text: grid size, atom count, a checksum, and 17 rows of potentials",
    .rule = {.tolerance = {.abs = 0.005, .rel = 0.005}},
    .text = &format,
};
