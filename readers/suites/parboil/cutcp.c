#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const struct rule checksum = {.tolerance = {.rel = 0.0025}};
    static const char *const axes[] = {"point"};

    layout_array(file, "checksum", DTYPE_F32, SCALAR)->rule = &checksum;

    uint64_t points = layout_count(file, "points");
    layout_array(file, "first plane", DTYPE_F32, DIMS(points))->axes = axes;
    layout_array(file, "last plane", DTYPE_F32, DIMS(points))->axes = axes;
}

const struct reader parboil_cutcp = {
    .name = "parboil/cutcp",
    .summary = "a checksum, then the lattice's first and last planes",
    /* Correct builds miss 0.5% at points near zero, so those need the floor. */
    .rule = {.tolerance = {.rel = 0.005, .peak = 1e-4}},
    .shares_peak = true,
    .describe = describe,
};
