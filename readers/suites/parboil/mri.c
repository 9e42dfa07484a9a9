/* mri-q and mri-fhd write the same layout. */
#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"voxel"};
    uint64_t voxels = layout_count(file, "voxels");

    layout_array(file, "real", DTYPE_F32, DIMS(voxels))->axes = axes;
    layout_array(file, "imag", DTYPE_F32, DIMS(voxels))->axes = axes;
}

#define MRI_READER(reader_name)                                                                    \
    {                                                                                              \
        .name = (reader_name), .summary = "a count, the real parts, then the imaginary parts",     \
        .rule = {.tolerance = {.rel = 0.002, .peak = 1e-4}}, .shares_peak = true,                  \
        .describe = describe,                                                                      \
    }

const struct reader parboil_mri_q = MRI_READER("parboil/mri-q");
const struct reader parboil_mri_fhd = MRI_READER("parboil/mri-fhd");
