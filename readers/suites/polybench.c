/* PolyBench-GPU 1.0. Its programs write no result, so it has no readers. */
#include "readers/suites/suites.h"

/* Each counts the values that differ from the CPU's, and a NaN is never among them. */
#define COUNTS_MISMATCHES(file) "", .executable = (file), .checks_itself = true, .accepts_nan = true

static const struct program programs[] = {
    {"2DCONV", COUNTS_MISMATCHES("2DConvolution")},
    {"2MM", COUNTS_MISMATCHES("2mm")},
    {"3DCONV", COUNTS_MISMATCHES("3DConvolution")},
    {"3MM", COUNTS_MISMATCHES("3mm")},
    {"ATAX", COUNTS_MISMATCHES("atax")},
    {"BICG", COUNTS_MISMATCHES("bicg")},
    {"CORR", COUNTS_MISMATCHES("correlation")},
    {"COVAR", COUNTS_MISMATCHES("covariance")},
    {"FDTD-2D", COUNTS_MISMATCHES("fdtd2d")},
    {"GEMM", COUNTS_MISMATCHES("gemm")},
    {"GESUMMV", COUNTS_MISMATCHES("gesummv")},
    {"GRAMSCHM", COUNTS_MISMATCHES("gramschmidt"), .include = "'*/launch [12]', '*/arg1/launch 3'",
     .note = "Its matrix has rank 1, so all after the first column is rounding noise or NaN."},
    {"MVT", COUNTS_MISMATCHES("mvt")},
    {"SYR2K", COUNTS_MISMATCHES("syr2k")},
    {"SYRK", COUNTS_MISMATCHES("syrk")},
};

const struct benchmark_suite polybench_suite = {"polybench", "PolyBench-GPU 1.0", "polybench-", "",
                                                PROGRAMS(programs)};
