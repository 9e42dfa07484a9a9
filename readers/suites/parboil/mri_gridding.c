#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    long double flag = layout_integer(file, "flag", DTYPE_I32);

    layout_require(file, flag == 1, "expected the success flag 1 at byte 0, found %.0Lf", flag);
}

const struct reader parboil_mri_gridding = {
    .name = "parboil/mri-gridding",
    .summary = "one integer, 1 if the program's own check passed",
    .note = "mri-gridding's file is only a flag from the program's own check; it holds no computed "
            "values",
    .describe = describe,
};
