#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"macroblock", "sub-block", "search row", "search column"};
    uint64_t macroblocks = layout_count(file, "macroblocks");

    layout_integer(file, "reserved", DTYPE_U32);
    layout_array(file, "sad", DTYPE_U16, DIMS(macroblocks, 41, 33, 33))->axes = axes;
}

const struct reader parboil_sad = {
    .name = "parboil/sad",
    .summary = "41 sub-blocks of 33x33 sums of differences a macroblock",
    .describe = describe,
};
