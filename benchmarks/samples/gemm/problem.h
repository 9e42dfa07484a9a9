/* The dense matrix product C = A B. */
#ifndef SAMPLES_GEMM_PROBLEM_H
#define SAMPLES_GEMM_PROBLEM_H

enum {
    GEMM_ROWS = 56,
    GEMM_COLUMNS = 40,
    GEMM_DEPTH = 48,
    GEMM_TILE = 16,
};

struct gemm_input {
    float a[GEMM_ROWS][GEMM_DEPTH];
    float b[GEMM_DEPTH][GEMM_COLUMNS];
};

struct gemm_output {
    float c[GEMM_ROWS][GEMM_COLUMNS];
};

#endif
