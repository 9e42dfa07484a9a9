#include "readers/text/format.h"

static const struct text_format format = {
    .header = {{"rows", TEXT_COUNT}, {"columns", TEXT_COUNT}},
    .record = {{"matrix"}},
    .shape = {"columns", "rows"}, /* Column-major. */
    .axes = {"matrix column", "row"},
};

const struct reader parboil_sgemm = {
    .name = "parboil/sgemm",
    .summary = "text: rows, columns, then the matrix column by column",
    .rule = {.tolerance = {.abs = 0.01, .rel = 0.01}},
    .text = &format,
};
