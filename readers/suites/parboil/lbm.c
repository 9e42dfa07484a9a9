#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"cell", "component"};
    uint64_t cells = layout_rest(file, 3 * sizeof(float));
    struct field *velocity = layout_array(file, "velocity", DTYPE_F32, DIMS(cells, 3));

    velocity->axes = axes;
    velocity->flat = true; /* The file does not say what the grid is. */
}

const struct reader parboil_lbm = {
    .name = "parboil/lbm",
    .summary = "three velocity components a cell, with no header",
    .rule = {.tolerance = {.rel = 0.002, .peak = 1e-3}},
    .describe = describe,
};
