#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"row"};
    uint64_t rows = layout_count(file, "rows");

    layout_array(file, "product", DTYPE_F32, DIMS(rows))->axes = axes;
}

const struct reader parboil_spmv = {
    .name = "parboil/spmv",
    .summary = "a row count, then the product vector",
    .rule = {.tolerance = {.rel = 0.002, .peak = 1e-4}},
    .describe = describe,
};
