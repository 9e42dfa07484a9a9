#include "readers/text/format.h"

/* Each bin has its data-data, data-random and random-random count. */
static const struct text_format format = {
    .record = {{"counts"}},
    .shape = {"20", "3"},
    .axes = {"bin", "count"},
};

/* Rounding moves pairs between bins, which matters most where the counts are small. */
static const struct zone bands[] = {
    {0, 2, {.abs = 3, .rel = 0.10}},    {3, 5, {.abs = 20, .rel = 0.35}},
    {6, 8, {.abs = 10, .rel = 0.05}},   {9, 11, {.abs = 10, .rel = 0.02}},
    {12, 20, {.abs = 10, .rel = 0.01}}, {21, 31, {.abs = 10, .rel = 0.001}},
};

const struct reader parboil_tpacf = {
    .name = "parboil/tpacf",
    .summary = "text: three pair counts for each of 20 angular bins",
    .rule = {.tolerance = {.abs = 10000, .rel = 0.001},
             .zones = bands,
             .zone_count = COUNT_OF(bands),
             .whole[WHOLE_TOTAL] = {true, 1e-4}},
    .text = &format,
};
