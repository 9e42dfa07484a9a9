/* Rodinia 3.1 and 2.0-ft. docs/suites.md gives the reason for each default. */
#include "readers/suites/suites.h"

#define NEEDS_OUTPUT "the program writes its result only when it is built with -DOUTPUT"
#define UNLESS_QUIET "the program prints its result only without -q"
#define CLOCK_SEED "the program seeds its input from the clock; capture both runs, or fix the seed"

#define NUMBER_LINE "^\\s*[-+]?([0-9]|nan|inf)"
/* Two at least, since the simulator prints its CUDA version on a line of its own. */
#define INTEGER_ROW "^\\s*-?[0-9]+\\s+-?[0-9][-0-9[:space:]]*$"
#define ESTIMATE "^\\s*[XY]E\\s*:"

#define TEMPERATURES FORMAT(.record = {{"cell", TEXT_EXACT}, {"temperature"}})
#define LABELLED(value)                                                                            \
    FORMAT(.record = {{"indices", TEXT_EXACT}, {value}}, .column_of = data_after_sign,             \
           .has_words = true)

/* As in "y[0][1][2]=0.5", or on a line without words. */
static size_t data_after_sign(const struct text_place *place)
{
    return !place->lead || place->lead == '=';
}

static size_t distance_after_arrow(const struct text_place *place)
{
    return place->lead == '>' || place->lead == '=';
}

static size_t index_then_data(const struct text_place *place)
{
    return place->column > 0;
}

/* The headings repeat the command, whose numbers are not answers. */
static size_t query_then_answer(const struct text_place *place)
{
    return place->column > 0 && !place->lead;
}

static size_t three_lines_each(const struct text_place *place)
{
    return place->row % 3;
}

static const struct rule exact;

static const struct reader readers[] = {
    {"rodinia/b+tree", "text: each query's index and answer, under headings",
     FORMAT(.record = {{"query", TEXT_EXACT}, {"answer"}}, .column_of = query_then_answer,
            .has_words = true)},

    {"rodinia/backprop", "text: each weight (2.0-ft only)", LABELLED("weights"),
     BOUNDS(.abs = 1e-3, .rel = 1e-4),
     .missing_hint = "only the 2.0-ft version of backprop writes a result"},

    {"rodinia/bfs", "text: each node's index and cost", PER_NODE("cost")},

    {"rodinia/cfd", "text: two counts, then each element's density, momentum or energy",
     FORMAT(.header = {{"elements", TEXT_COUNT}, {"padded elements", TEXT_COUNT}},
            .record = {{"values"}}, .shape = {"elements", "*"}, .axes = {"element", "component"}),
     BOUNDS(.rel = 1e-4, .peak = 1e-6)},

    {"rodinia/dwt2d", "one byte a pixel, with no header", .describe = describe_bytes,
     .missing_hint = NEEDS_OUTPUT},

    {"rodinia/gaussian", "log or text: the matrices and the solution",
     FORMAT(.record = {{"values"}},
            .pick = {{"The final solution is:", .lines = NUMBER_LINE},
                     [PICK_WIDER] = {"Matrix m is:", .lines = NUMBER_LINE}}),
     BOUNDS(.abs = 0.01, .rel = 1e-4), .missing_hint = UNLESS_QUIET},

    {"rodinia/heartwall", "text: the tracked points of each frame", LABELLED("positions"),
     .missing_hint = "Rodinia 3.1 writes the result only when it is built with -DOUTPUT"},

    {"rodinia/hotspot", "text: each cell's index and temperature", TEMPERATURES,
     BOUNDS(.rel = 1e-5)},

    {"rodinia/hotspot3D", "text: each cell's index and temperature", TEMPERATURES,
     BOUNDS(.rel = 1e-5)},

    {"rodinia/hybridsort", "text: one line of values",
     FORMAT(.record = {{"values"}},
            .if_unsorted = "as shipped, hybridsort writes its input to this file, not the GPU's "
                           "result; capture it, or build it with -DVERIFY and check its log"),
     BOUNDS(.abs = 1e-6), .missing_hint = NEEDS_OUTPUT},

    {"rodinia/kmeans", "log or text: each centroid's index and features",
     FORMAT(.record = {{"cluster", TEXT_EXACT}, {"features"}}, .column_of = index_then_data,
            .has_words = true, .pick = {{"Centroid Coordinates", .lines = "^\\s*[0-9]+\\s*:"}}),
     BOUNDS(.abs = 0.01, .rel = 1e-4), .missing_hint = "the program gives its result only with -o"},

    {"rodinia/lavaMD", "text: each particle's potential and force",
     FORMAT(.record = {{"potential"}, {"force x"}, {"force y"}, {"force z"}}, .axes = {"particle"}),
     BOUNDS(.abs = 1e-6, .rel = 1e-4, .peak = 1e-6), .missing_hint = NEEDS_OUTPUT,
     .note = CLOCK_SEED},

    {"rodinia/leukocyte", "text: each cell's index and position",
     FORMAT(.record = {{"cell", TEXT_EXACT}, {"x"}, {"y"}}), BOUNDS(.abs = 1e-6, .rel = 1e-4),
     .missing_hint = NEEDS_OUTPUT},

    {"rodinia/mummergpu", "log or text: each query's matches", MATCH_LISTS},

    {"rodinia/myocyte", "text: the state at each time step", LABELLED("state"),
     BOUNDS(.abs = 1e-12, .rel = 1e-4),
     .missing_hint = "the program writes its result only in mode 0"},

    {"rodinia/nn", "log or text: the nearest records and their distances",
     FORMAT(.record = {{"record", TEXT_EXACT}, {"distance"}}, .column_of = distance_after_arrow,
            .has_words = true,
            .pick = {{.lines = "-->\\s*(Distance\\s*=|[-+]?([0-9.,]+|nan|inf)\\s*$)"}}),
     BOUNDS(.abs = 1e-5, .rel = 1e-5), .missing_hint = UNLESS_QUIET},

    {"rodinia/nw", "text: the traceback's scores (3.1) or the score matrix (2.0-ft)",
     FORMAT(.record = {{"scores"}}, .has_words = true),
     .missing_hint = "Rodinia 3.1 writes the result only when it is built with -DTRACEBACK"},

    {"rodinia/particlefilter", "log or text: each frame's estimate and distance",
     FORMAT(.record = {{"estimates"}}, .has_words = true,
            .pick = {{.lines = ESTIMATE},
                     [PICK_WIDER] = {.lines = ESTIMATE "|^\\s*-?([0-9]+[.,][0-9]+|nan|inf)\\s*$"}}),
     BOUNDS(.abs = 1e-6, .rel = 1e-4), .note = CLOCK_SEED},

    {"rodinia/pathfinder", "log or text: the first row of the grid, and the row of path costs",
     FORMAT(.record = {{"costs"}}, .pick = {{.lines = INTEGER_ROW, .last = 1},
                                            [PICK_WIDER] = {.lines = INTEGER_ROW, .last = 2}})},

    {"rodinia/srad_v1", "text: a PGM image (P2)",
     FORMAT(.header = {{"width", TEXT_COUNT}, {"height", TEXT_COUNT}, {"white", TEXT_EXACT}},
            .record = {{"pixels"}}, .shape = {"height", "width"}, .axes = {"row", "column"},
            .has_words = true),
     BOUNDS(.abs = 1)},

    {"rodinia/srad_v2", "log or text: the image (3.1) or its checksum (2.0-ft)",
     FORMAT(.record = {{"image"}}, .has_words = true,
            .pick = {{"Printing Output:", "Computation Done"},
                     [PICK_OTHER] = {.lines = "^\\s*checksum2\\s*="}}),
     BOUNDS(.abs = 1e-5, .rel = 5e-5),
     .missing_hint = "Rodinia 3.1 prints the result only when it is built with -DOUTPUT"},

    {"rodinia/streamcluster", "text: each centre's id, weight and coordinates",
     FORMAT(.record = {{"id", TEXT_EXACT}, {"weight", .rule = &exact}, {"coordinates"}},
            .column_of = three_lines_each),
     BOUNDS(.abs = 1e-6, .rel = 1e-4)},
};

const struct reader_table rodinia_readers = {readers, COUNT_OF(readers)};

/* clang-format off */
static const struct program programs_3_1[] = {
    {"b+tree", "file ./data/mil.txt command ./data/command.txt",
     {{"rodinia/b+tree", "output.txt"}}},
    {"backprop", "65536"},
    {"bfs", "./data/graph65536.txt", {{"rodinia/bfs", "result.txt"}}},
    {"cfd", "./data/fvcorr.domn.097K", {{"rodinia/cfd", "density momentum density_energy"}}},
    {"dwt2d", "./data/192.bmp -d 192x192 -f -5 -l 3 out",
     {{"rodinia/dwt2d", "out.r out.g out.b"}}, .only_with = "* out"},
    /* Without a name for them, the planes go beside the input. */
    {"dwt2d", NULL,
     {{"rodinia/dwt2d", "{1}.dwt.r {1}.dwt.g {1}.dwt.b", .is_optional = true},
      {"rodinia/dwt2d", "*.r *.g *.b", .is_optional = true}}},
    {"gaussian", .only_with = "?(* )-q?( *)"},
    {"gaussian", "-f ./data/matrix208.txt", {{"rodinia/gaussian"}}},
    {"heartwall", "./data/test.avi 1", {{"rodinia/heartwall", "result.txt", .is_optional = true}}},
    {"hotspot", "512 2 2 ./data/temp_512 ./data/power_512 output.out",
     {{"rodinia/hotspot", "{6}", "{1}x{1}"}}},
    {"hotspot3D", "512 8 100 ./data/power_512x8 ./data/temp_512x8 output.out",
     {{"rodinia/hotspot3D", "{6}", "{1}x{1}x{2}"}}},
    {"huffman", "./data/huffman/test1024_H2.206587175259.in", .checks_itself = true},
    {"hybridsort", "r", .note = "It checks itself only when it is built with -DVERIFY."},
    {"kmeans", "-o -i ./data/kdd_cup", {{"rodinia/kmeans"}}, .only_with = "?(* )-o?( *)"},
    {"lavaMD", "-boxes1d 10", {{"rodinia/lavaMD", "result.txt", .is_optional = true}},
     .seeds_from_clock = true},
    {"leukocyte", "./data/testfile.avi 5",
     {{"rodinia/leukocyte", "result.txt", .is_optional = true}}},
    {"lud", "-v -i ./data/512.dat"},
    {"mummergpu", "./data/NC_003997.fna ./data/NC_003997_q100bp.fna", {{"rodinia/mummergpu"}}},
    {"myocyte", "100 1 0", {{"rodinia/myocyte", "output.txt"}}, .only_with = "* 0",
     .unsteady = "its solver chooses its own steps, and tries some that give NaN"},
    {"nn", .only_with = "* -q?( *)"},
    {"nn", "./data/filelist_4 -r 5 -lat 30 -lng 90", {{"rodinia/nn"}}},
    {"nw", "2048 10", {{"rodinia/nw", "result.txt", .is_optional = true}}},
    {"particlefilter", "-x 128 -y 128 -z 10 -np 1000", {{"rodinia/particlefilter"}},
     .executable = "particlefilter_naive", .seeds_from_clock = true},
    {"particlefilter_float", NULL, {{"rodinia/particlefilter"}}, .seeds_from_clock = true},
    {"pathfinder", "100000 100 20", {{"rodinia/pathfinder"}}},
    {"srad_v1", "100 0.5 502 458", {{"rodinia/srad_v1", "image_out.pgm"}}},
    {"srad_v2", "2048 2048 0 127 0 127 0.5 2", {{"rodinia/srad_v2", .is_optional = true}}},
    {"streamcluster", "10 20 256 65536 65536 1000 none output.txt 1",
     {{"rodinia/streamcluster", "{8}"}}},
};

#define PASSED .success = "^PASSED"

static const struct program programs_2_0_ft[] = {
    {"backprop", "4096 ./data/result-4096.txt", {{"rodinia/backprop", "result.txt"}}, PASSED},
    {"bfs", "./data/graph4096.txt ./data/graph4096-result.txt",
     {{"rodinia/bfs", "result.txt"}}, PASSED},
    {"heartwall", "./data/test.avi 1 ./data/result-1.txt",
     {{"rodinia/heartwall", "result.txt"}}, PASSED},
    {"hotspot", "30 6 40 ./data/result_30_6_40.txt",
     {{"rodinia/hotspot", "output_pyramid.dat", "{1}x{1}"}}, PASSED},
    {"kmeans", "-o -i ./data/400.txt -g ./data/400-result.txt",
     {{"rodinia/kmeans", "result.txt"}}, PASSED, .only_with = "?(* )-o?( *)"},
    {"lud", "-v -b -i ./data/64.dat", .only_with = "?(* )-v?( *)", .checks_itself = true,
     .accepts_nan = true},
    {"nn", "./data/filelist_4 3 30 90 ./data/filelist_4_3_30_90-result.txt",
     {{"rodinia/nn", "result.txt"}}, PASSED},
    {"nw", "128 10 ./data/result_128_10.txt", {{"rodinia/nw", "result.txt"}}, PASSED},
    {"pathfinder", "1000 20 5 ./data/result_1000_20_5.txt",
     {{"rodinia/pathfinder", "result.txt"}}, PASSED},
    {"srad_v2", "./data/matrix128x128.txt 0 127 0 127 .5 2 "
                "./data/result_matrix128x128_1_150_1_100_.5_2.txt", .checks_itself = true},
    {"streamcluster",
     "3 6 16 1024 1024 100 none output.txt 1 ./data/result_3_6_16_1024_1024_100_none_1.txt",
     {{"rodinia/streamcluster", "{8}"}}, PASSED},
};
/* clang-format on */

const struct benchmark_suite rodinia_3_1_suite = {
    "rodinia-3.1", "Rodinia 3.1", "", "-rodinia-3.1", "cuda/rodinia/3.1", PROGRAMS(programs_3_1)};

const struct benchmark_suite rodinia_2_0_ft_suite = {
    "rodinia-2.0-ft",    "Rodinia 2.0-ft",         "", "-rodinia-2.0-ft", "cuda/rodinia/2.0-ft",
    .has_goldens = true, PROGRAMS(programs_2_0_ft)};
