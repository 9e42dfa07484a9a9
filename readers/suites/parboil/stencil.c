#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"cell"};
    uint64_t cells = layout_count(file, "cells");

    layout_array(file, "grid", DTYPE_F32, DIMS(cells))->axes = axes;
}

const struct reader parboil_stencil = {
    .name = "parboil/stencil",
    .summary = "a cell count, then the grid with x fastest",
    .rule = {.tolerance = {.abs = 0.001, .rel = 0.002}},
    .describe = describe,
};
