#include "common/output.h"
#include "common/random.h"
#include "common/sample.h"
#include "spmv/problem.h"

static void make_input(void *input)
{
    struct spmv_input *in = input;
    uint64_t state = 3;
    int entry = 0;

    for (int row = 0; row < SPMV_ROWS; row++) {
        int row_end = entry + 1 + random_below(&state, SPMV_MAX_ROW_ENTRIES);

        in->row_start[row] = entry;
        for (; entry < row_end; entry++) {
            in->column[entry] = random_below(&state, SPMV_ROWS);
            in->value[entry] = random_between(&state, -1, 1);
        }
        in->x[row] = random_between(&state, -1, 1);
    }
    in->row_start[SPMV_ROWS] = entry;
}

static bool write_output(const char *path, const void *output)
{
    const struct spmv_output *out = output;
    const uint32_t shape[] = {SPMV_ROWS};

    return write_raw(path, shape, 1, out->y, sizeof out->y);
}

const struct sample spmv_sample = {
    .name = "spmv",
    .summary = "a sparse matrix-vector product",
    .threads = {SPMV_ROWS, 1},
    .block = {SPMV_BLOCK, 1},
    .input_bytes = sizeof(struct spmv_input),
    .output_bytes = sizeof(struct spmv_output),
    .make_input = make_input,
    .write_output = write_output,
};
