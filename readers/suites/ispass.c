/* ISPASS-2009. docs/suites.md gives the reason for each default. */
#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

#include "readers/suites/suites.h"

#define LINES(name, pattern)                                                                       \
    FORMAT(.record = {{name}}, .has_words = true, .pick = {{.lines = (pattern)}})

#define NOT_BUILT "gpu-app-collection's makefile leaves it out, so build it by hand."

enum {
    MAX_RECORDS = 65536,
    GRID_BOUNDS = 18 /* The integers of WP's first record. */
};

static size_t count_or_time(const struct text_place *place)
{
    return !place->is_whole;
}

static void describe_nn(struct layout *file)
{
    layout_array(file, "outputs", DTYPE_F64, DIMS(10));
}

/* A Fortran record has its length in bytes before and after it, in the writer's byte order. */
static uint64_t record_length(struct layout *file)
{
    uint32_t stored = 0;

    if (file->status == STATUS_OK)
        file->status = input_read(&file->opened->file, file->next.offset, &stored, 4, file->error);
    file->next.offset += 4;
    return file->next.big_endian ? be32toh(stored) : le32toh(stored);
}

static void describe_wp(struct layout *file)
{
    uint32_t first = (uint32_t)record_length(file);

    /* The first record is small, so its length read in the wrong order is the larger. */
    file->next = (struct stored){.big_endian = __builtin_bswap32(first) < first};
    for (unsigned record = 1; layout_rest(file, 1) > 0; record++) {
        uint64_t length = record_length(file);
        char name[32];

        snprintf(name, sizeof name, "record %u", record);
        layout_require(file, record <= MAX_RECORDS, "there are more records than the limit of %d",
                       MAX_RECORDS);
        if (record == 1 && length == GRID_BOUNDS * sizeof(int32_t))
            layout_array(file, name, DTYPE_I32, DIMS(GRID_BOUNDS))->exact = true;
        else if (length % sizeof(float))
            layout_array(file, name, DTYPE_U8, DIMS(length))->exact = true;
        else
            layout_array(file, name, DTYPE_F32, DIMS(length / sizeof(float)));

        uint64_t repeated = record_length(file);
        layout_require(file, repeated == length,
                       "expected %s to end with its length, %" PRIu64 ", found %" PRIu64, name,
                       length, repeated);
    }
}

static const struct reader readers[] = {
    {"ispass/AES", "raw bytes", .describe = describe_bytes},

    {"ispass/BFS", "text: each node's index and cost", PER_NODE("cost"),
     .note = "the program has a race, so healthy runs with other timing find other costs"},

    {"ispass/CP", CP_FILE(NULL), BOUNDS(.peak = 1e-6, .digits = 1),
     .missing_hint = "the program writes its result only with -o FILE"},

    {"ispass/DG", "log or text: the time and the range of Ez", LINES("field", "Ez in\\s*\\["),
     BOUNDS(.abs = 1e-6, .rel = 1e-4)},

    {"ispass/LIB", "log or text: the portfolio's value and sensitivity",
     LINES("estimates", "^\\s*(v|Lb)\\s*="), BOUNDS(.abs = 1e-8, .rel = 1e-4)},

    {"ispass/LPS", "log or text: the RMS error against the CPU",
     LINES("rms error", "^\\s*rms error\\s*="), BOUNDS(.abs = 1e-6, .rel = 1e-4)},

    {"ispass/MUM", "log or text: each query's matches", MATCH_LISTS},

    {"ispass/NN", "out.res: ten doubles, for the first image", .describe = describe_nn,
     BOUNDS(.abs = 1e-6, .rel = 1e-4)},

    {"ispass/NN-digits", "log or text: the digit recognised in each image",
     FORMAT(.record = {{"digits"}}, .axes = {"image"},
            .pick = {{"NUM=", .lines = "^[0-9]( [0-9])*\\s*$"}})},

    {"ispass/NQU", "log or text: the solution counts, without their times",
     FORMAT(.record = {{"counts"}, {"time", TEXT_TIMING}}, .column_of = count_or_time,
            .has_words = true,
            .pick = {{.lines = "^\\s*GPU:"}, [PICK_WIDER] = {.lines = "^\\s*[CG]PU:"}})},

    {"ispass/RAY", "log or text: the image's checksum, and with -v its pixels",
     FORMAT(.record = {{"numbers"}}, .has_words = true, .is_hexadecimal = true,
            .may_lack_values = true,
            .pick = {{.lines = "^\\s*checksum\\s*="},
                     [PICK_WIDER] = {.lines = "^\\s*(checksum\\s*=|[0-9]{10}(\\s|$))"}})},

    {"ispass/WP", "Fortran unformatted records of 32-bit values", .describe = describe_wp,
     BOUNDS(.rel = 1e-4, .peak = 1e-6),
     .missing_hint = "only the standalone build writes snap_gpu_NNN"},
};

const struct reader_table ispass_readers = {readers, COUNT_OF(readers)};

/* NQU prints the CPU's count and the GPU's, and does not compare them. These are the true ones. */
#define SOLUTION_COUNTS                                                                            \
    "^GPU: ([23] queen = 0|4 queen = 2|5 queen = 10|6 queen = 4|7 queen = 40|8 queen = 92|"        \
    "9 queen = 352|10 queen = 724|11 queen = 2680|12 queen = 14200|13 queen = 73712|"              \
    "14 queen = 365596|15 queen = 2279184|16 queen = 14772512|17 queen = 95815104|"                \
    "18 queen = 666090624) "

/* clang-format off */
static const struct program programs[] = {
    {"AES", "e 128 ./data/output.bmp ./data/key128.txt", {{"ispass/AES", "output_*.dat"}}},
    {"BFS", "./data/graph65536.txt", .unsteady = "its kernel has a race, which changes even the costs in result.txt"},
    {"CP", "-o ref.txt", {{"ispass/CP", "{-o}"}}, .note = NOT_BUILT},
    {"DG", "./data/cubeK268.neu", {{"ispass/DG"}}, .note = NOT_BUILT},
    {"LIB", "", {{"ispass/LIB"}}},
    {"LPS", "", {{"ispass/LPS"}}},
    {"MUM", "./data/NC_003997.20k.fna ./data/NC_003997_q25bp.50k.fna", {{"ispass/MUM"}}},
    {"NN", "28", {{"ispass/NN", "out.res"}, {"ispass/NN-digits"}}},
    {"NQU", "", {{"ispass/NQU"}}, .only_with = "", .success = "^GPU: 8 queen = 92 "},
    {"NQU", NULL, {{"ispass/NQU"}}, .success = SOLUTION_COUNTS},
    {"RAY", "256 256", {{"ispass/RAY"}}},
    {"STO", "", .checks_itself = true},
    {"WP", "< ./data/args", {{"ispass/WP", "snap_gpu_*"}}},
};
/* clang-format on */

const struct benchmark_suite ispass_suite = {"ispass", "ISPASS-2009",      "ispass-2009-",
                                             "",       "cuda/ispass-2009", PROGRAMS(programs)};
