/* Parboil. The defaults follow the suite's own comparison scripts: see docs/suites.md. */
#include <inttypes.h>
#include <stdio.h>

#include "readers/suites/suites.h"

static void describe_cutcp(struct layout *file)
{
    static const struct rule checksum = {.tolerance = {.rel = 0.0025}};
    static const char *const axes[] = {"point"};

    layout_array(file, "checksum", DTYPE_F32, SCALAR)->rule = &checksum;

    uint64_t points = layout_count(file, "points");
    layout_array(file, "first plane", DTYPE_F32, DIMS(points))->axes = axes;
    layout_array(file, "last plane", DTYPE_F32, DIMS(points))->axes = axes;
}

static void describe_fft(struct layout *file)
{
    static const char *const axes[] = {"point", "part"};
    uint64_t floats = layout_count(file, "floats");

    layout_require(file, floats % 2 == 0, "expected an even count of floats, found %llu",
                   (unsigned long long)floats);

    struct field *spectrum = layout_array(file, "spectrum", DTYPE_F32, DIMS(floats / 2, 2));
    spectrum->is_complex = spectrum->flat = true;
    spectrum->axes = axes;
}

/* Rows run bottom-up in blue, green, red order, each padded to 4 bytes. */
static void name_pixel(const struct field *field, uint64_t index, char place[PLACE_SIZE])
{
    static const char *const colours[] = {"blue", "green", "red"};
    uint64_t row_bytes = field->shape.dims[1], byte = index % row_bytes;

    snprintf(place, PLACE_SIZE, "pixel x %" PRIu64 ", y %" PRIu64 " from the bottom, %s", byte / 3,
             index / row_bytes, colours[byte % 3]);
}

static void describe_histo(struct layout *file)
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

static void describe_lbm(struct layout *file)
{
    static const char *const axes[] = {"cell", "component"};
    uint64_t cells = layout_rest(file, 3 * sizeof(float));
    struct field *velocity = layout_array(file, "velocity", DTYPE_F32, DIMS(cells, 3));

    velocity->axes = axes;
    velocity->flat = true; /* The file does not say what the grid is. */
}

static void describe_mri(struct layout *file)
{
    static const char *const axes[] = {"voxel"};
    uint64_t voxels = layout_count(file, "voxels");

    layout_array(file, "real", DTYPE_F32, DIMS(voxels))->axes = axes;
    layout_array(file, "imag", DTYPE_F32, DIMS(voxels))->axes = axes;
}

static void describe_mri_gridding(struct layout *file)
{
    long double flag = layout_integer(file, "flag", DTYPE_I32);

    layout_require(file, flag == 1, "expected the success flag 1 at byte 0, found %.0Lf", flag);
}

static void describe_sad(struct layout *file)
{
    static const char *const axes[] = {"macroblock", "sub-block", "search row", "search column"};
    uint64_t macroblocks = layout_count(file, "macroblocks");

    layout_integer(file, "reserved", DTYPE_U32);
    layout_array(file, "sad", DTYPE_U16, DIMS(macroblocks, 41, 33, 33))->axes = axes;
}

static void describe_spmv(struct layout *file)
{
    static const char *const axes[] = {"row"};
    uint64_t rows = layout_count(file, "rows");

    layout_array(file, "product", DTYPE_F32, DIMS(rows))->axes = axes;
}

static void describe_stencil(struct layout *file)
{
    static const char *const axes[] = {"cell"};
    uint64_t cells = layout_count(file, "cells");

    layout_array(file, "grid", DTYPE_F32, DIMS(cells))->axes = axes;
}

static const struct rule cp_checksum = {.tolerance = {.rel = 0.005}};

/* Rounding moves pairs between tpacf's bins, which matters most where the counts are small. */
static const struct zone tpacf_bands[] = {
    {0, 2, {.abs = 3, .rel = 0.10}},    {3, 5, {.abs = 20, .rel = 0.35}},
    {6, 8, {.abs = 10, .rel = 0.05}},   {9, 11, {.abs = 10, .rel = 0.02}},
    {12, 20, {.abs = 10, .rel = 0.01}}, {21, 31, {.abs = 10, .rel = 0.001}},
};

#define MRI_FILE                                                                                   \
    "a count, the real parts, then the imaginary parts", .describe = describe_mri,                 \
                                                         .shares_peak = true

static const struct reader readers[] = {
    {"parboil/bfs", "text: a node count, then each node's index and distance",
     FORMAT(.header = {{"nodes", TEXT_COUNT}}, .record = {{"node", TEXT_EXACT}, {"distance"}},
            .shape = {"nodes"}, .axes = {"node"})},

    {"parboil/cp", CP_FILE(&cp_checksum), BOUNDS(.abs = 0.005, .rel = 0.005)},

    /* Correct builds miss 0.5% at points near zero, so those need the floor. */
    {"parboil/cutcp", "a checksum, then the lattice's first and last planes",
     .describe = describe_cutcp, BOUNDS(.rel = 0.005, .peak = 1e-4), .shares_peak = true},

    {"parboil/fft", "a count, then real and imaginary parts interleaved", .describe = describe_fft,
     BOUNDS(.rel = 0.002, .peak = 1e-4)},

    {"parboil/histo", "a 24-bit BMP of the histogram", .describe = describe_histo},

    {"parboil/lbm", "three velocity components a cell, with no header", .describe = describe_lbm,
     BOUNDS(.rel = 0.002, .peak = 1e-3)},

    {"parboil/mri-fhd", MRI_FILE, BOUNDS(.rel = 0.002, .peak = 1e-4)},

    {"parboil/mri-gridding", "one integer, 1 if the program's own check passed",
     .describe = describe_mri_gridding,
     .note = "mri-gridding's file is only a flag from the program's own check; it holds no "
             "computed values"},

    {"parboil/mri-q", MRI_FILE, BOUNDS(.rel = 0.002, .peak = 1e-4)},

    /* The mean and variance of the runs' variances, then of their maxima. */
    {"parboil/pns", "text: four statistics",
     FORMAT(.record = {{"statistics"}}, .shape = {"4"}, .axes = {"statistic"}),
     BOUNDS(.abs = 0.01, .rel = 0.01)},

    {"parboil/rpes", "text: 20000 lines of an index and an integral",
     FORMAT(.record = {{"index", TEXT_EXACT}, {"integral"}}, .shape = {"20000"},
            .axes = {"record"}),
     BOUNDS(.atol = 1e-9, .rtol = 0.02)},

    {"parboil/sad", "41 sub-blocks of 33x33 sums of differences a macroblock",
     .describe = describe_sad},

    {"parboil/sgemm", "text: rows, columns, then the matrix column by column",
     FORMAT(.header = {{"rows", TEXT_COUNT}, {"columns", TEXT_COUNT}}, .record = {{"matrix"}},
            .shape = {"columns", "rows"}, .axes = {"matrix column", "row"}),
     BOUNDS(.abs = 0.01, .rel = 0.01)},

    {"parboil/spmv", "a row count, then the product vector", .describe = describe_spmv,
     BOUNDS(.rel = 0.002, .peak = 1e-4)},

    {"parboil/stencil", "a cell count, then the grid with x fastest", .describe = describe_stencil,
     BOUNDS(.abs = 0.001, .rel = 0.002)},

    /* Each bin has its data-data, data-random and random-random count. */
    {"parboil/tpacf", "text: three pair counts for each of 20 angular bins",
     FORMAT(.record = {{"counts"}}, .shape = {"20", "3"}, .axes = {"bin", "count"}),
     .rule = {.tolerance = {.abs = 10000, .rel = 0.001},
              .zones = tpacf_bands,
              .zone_count = COUNT_OF(tpacf_bands),
              .whole[WHOLE_TOTAL] = {true, 1e-4}}},
};

const struct reader_table parboil_readers = {readers, COUNT_OF(readers)};

/* clang-format off */
static const struct program programs[] = {
    {"bfs", "-i ./data/NY/input/graph_input.dat -o bfs-NY.out", {{"parboil/bfs", "{-o}"}}},
    {"cutcp", "-i ./data/small/input/watbox.sl40.pqr -o lattice.dat", {{"parboil/cutcp", "{-o}"}}},
    {"histo", "-i ./data/default/input/img.bin -o ref.bmp -- 20 4", {{"parboil/histo", "{-o}"}}},
    {"lbm", "-i ./data/short/input/120_120_150_ldc.of -o reference.dat -- 100",
     {{"parboil/lbm", "{-o}"}}},
    {"mri-gridding", "-i ./data/small/input/small.uks -o output.txt -- 32 0",
     {{"parboil/mri-gridding", "{-o}"}}},
    {"mri-q", "-i ./data/small/input/32_32_32_dataset.bin -o 32_32_32_dataset.out",
     {{"parboil/mri-q", "{-o}"}}},
    {"sad", "-i ./data/default/input/reference.bin,./data/default/input/frame.bin -o out.bin",
     {{"parboil/sad", "{-o}"}}},
    {"sgemm", "-i ./data/medium/input/matrix1.txt,./data/medium/input/matrix2t.txt,"
              "./data/medium/input/matrix2t.txt -o matrix3.txt", {{"parboil/sgemm", "{-o}"}}},
    {"spmv", "-i ./data/large/input/Dubcova3.mtx.bin,./data/large/input/vector.bin "
             "-o Dubcova3.mtx.out", {{"parboil/spmv", "{-o}"}}},
    {"stencil", "-i ./data/small/input/128x128x32.bin -o 128x128x32.out -- 128 128 32 100",
     {{"parboil/stencil", "{-o}", "{--+3}x{--+2}x{--}"}}},
    {"tpacf", "-i ./data/small/input/Datapnts.1$(printf ,./data/small/input/Randompnts.%d "
              "$(seq 100)) -o tpacf.out -- -n 100 -p 487", {{"parboil/tpacf", "{-o}"}}},
};
/* clang-format on */

const struct benchmark_suite parboil_suite = {"parboil", "Parboil 2.5", "parboil-",
                                              "",        "parboil",     PROGRAMS(programs)};
