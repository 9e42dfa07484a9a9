#include "readers/text/format.h"

static const struct text_format format = {
    .record = {{"index", TEXT_EXACT}, {"integral"}},
    .shape = {"20000"},
    .axes = {"record"},
};

const struct reader parboil_rpes = {
    .name = "parboil/rpes",
    .summary = "text: 20000 lines of an index and an integral",
    .rule = {.tolerance = {.atol = 1e-9, .rtol = 0.02}},
    .text = &format,
};
