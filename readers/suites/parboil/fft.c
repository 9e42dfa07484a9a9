#include "readers/binary/layout.h"

static void describe(struct layout *file)
{
    static const char *const axes[] = {"point", "part"};
    uint64_t floats = layout_count(file, "floats");

    layout_require(file, floats % 2 == 0, "expected an even count of floats, found %llu",
                   (unsigned long long)floats);

    struct field *spectrum = layout_array(file, "spectrum", DTYPE_F32, DIMS(floats / 2, 2));
    spectrum->is_complex = spectrum->flat = true;
    spectrum->axes = axes;
}

const struct reader parboil_fft = {
    .name = "parboil/fft",
    .summary = "a count, then real and imaginary parts interleaved",
    .rule = {.tolerance = {.rel = 0.002, .peak = 1e-4}},
    .describe = describe,
};
