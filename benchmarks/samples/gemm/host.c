#include "common/output.h"
#include "common/random.h"
#include "common/sample.h"
#include "gemm/problem.h"

static void make_input(void *input)
{
    struct gemm_input *in = input;
    uint64_t state = 6;

    for (int k = 0; k < GEMM_DEPTH; k++) {
        for (int row = 0; row < GEMM_ROWS; row++)
            in->a[row][k] = random_between(&state, -1, 1);
        for (int column = 0; column < GEMM_COLUMNS; column++)
            in->b[k][column] = random_between(&state, -1, 1);
    }
}

/* One row a line. Nine significant digits tell any two floats apart. */
static bool write_output(const char *path, const void *output)
{
    const struct gemm_output *out = output;
    FILE *file = open_output(path);

    if (!file)
        return false;
    for (int row = 0; row < GEMM_ROWS; row++) {
        for (int column = 0; column < GEMM_COLUMNS; column++)
            fprintf(file, "%.8e%c", out->c[row][column], column + 1 < GEMM_COLUMNS ? ' ' : '\n');
    }
    return close_output(file, path);
}

const struct sample gemm_sample = {
    .name = "gemm",
    .summary = "a dense matrix product",
    .threads = {GEMM_COLUMNS, GEMM_ROWS},
    .block = {GEMM_TILE, GEMM_TILE},
    .input_bytes = sizeof(struct gemm_input),
    .output_bytes = sizeof(struct gemm_output),
    .make_input = make_input,
    .write_output = write_output,
};
