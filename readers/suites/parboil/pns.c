#include "readers/text/format.h"

/* The mean and variance of the runs' variances, then of their maxima. */
static const struct text_format format = {
    .record = {{"statistics"}},
    .shape = {"4"},
    .axes = {"statistic"},
};

const struct reader parboil_pns = {
    .name = "parboil/pns",
    .summary = "text: four statistics",
    .rule = {.tolerance = {.abs = 0.01, .rel = 0.01}},
    .text = &format,
};
