/* Rodinia 3.1 and 2.0-ft. docs/suites.md gives the reason for each default. */
#include "readers/suites/suites.h"

#define NEEDS_OUTPUT "the program writes its result only when it is built with -DOUTPUT"
#define UNLESS_QUIET "the program prints its result only without -q"
#define CLOCK_SEED                                                                                 \
    "as shipped, the program seeds its input from the clock; fix the seed to compare two runs"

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
     FORMAT(.header = {{"elements", TEXT_COUNT}, {"padded elements", TEXT_EXACT}},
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

    {"rodinia/hybridsort", "text: one line of values", FORMAT(.record = {{"values"}}),
     BOUNDS(.abs = 1e-6), .missing_hint = NEEDS_OUTPUT,
     .note = "as shipped, hybridsort writes its input to this file, not the GPU's result; "
             "build it with -DVERIFY and check its log"},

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
