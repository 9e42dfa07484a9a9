#include <inttypes.h>
#include <stdio.h>

#include "readers/binary/layout.h"

/* Rows run bottom-up in blue, green, red order, each padded to 4 bytes. */
static void name_pixel(const struct field *field, uint64_t index, char place[PLACE_SIZE])
{
    static const char *const colours[] = {"blue", "green", "red"};
    uint64_t row_bytes = field->shape.dims[1], byte = index % row_bytes;

    snprintf(place, PLACE_SIZE, "pixel x %" PRIu64 ", y %" PRIu64 " from the bottom, %s", byte / 3,
             index / row_bytes, colours[byte % 3]);
}

static void describe(struct layout *file)
{
    layout_require(file, layout_integer(file, "signature", DTYPE_U16) == ('B' | 'M' << 8),
                   "expected a BMP, which begins with \"BM\"");
    layout_array(file, "file header", DTYPE_U8, DIMS(16))->exact = true;

    uint64_t width = layout_count(file, "width"), height = layout_count(file, "height");
    layout_integer(file, "planes", DTYPE_U16);
    layout_require(file, layout_integer(file, "bits per pixel", DTYPE_U16) == 24,
                   "expected 24 bits a pixel");
    layout_array(file, "image header", DTYPE_U8, DIMS(24))->exact = true;
    file->next.name_place = name_pixel;
    layout_array(file, "pixels", DTYPE_U8, DIMS(height, (3 * width + 3) / 4 * 4));
}

const struct reader parboil_histo = {
    .name = "parboil/histo",
    .summary = "a 24-bit BMP of the histogram",
    .describe = describe,
};
