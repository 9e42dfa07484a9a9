/* A square matrix in compressed sparse row form, times a dense vector. */
#ifndef SAMPLES_SPMV_PROBLEM_H
#define SAMPLES_SPMV_PROBLEM_H

enum {
    SPMV_ROWS = 3000, /* Not a whole number of blocks, so that there is a tail to lose. */
    SPMV_MAX_ROW_ENTRIES = 24,
    SPMV_BLOCK = 128,
};

struct spmv_input {
    int row_start[SPMV_ROWS + 1];
    int column[SPMV_ROWS * SPMV_MAX_ROW_ENTRIES];
    float value[SPMV_ROWS * SPMV_MAX_ROW_ENTRIES];
    float x[SPMV_ROWS];
};

struct spmv_output {
    float y[SPMV_ROWS];
};

#endif
