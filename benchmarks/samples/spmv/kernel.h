/* One thread per row. */
#include "device/dialect.h"
#include "spmv/problem.h"

KERNEL run_thread(GLOBAL const struct spmv_input *in, GLOBAL struct spmv_output *out, int bug)
{
    int row = BLOCK_X * SPMV_BLOCK + THREAD_X;
    float sum = 0.0f;

    (void)bug; /* BUG_TAIL is in the launch. */
    if (row >= SPMV_ROWS)
        return;
    for (int entry = in->row_start[row]; entry < in->row_start[row + 1]; entry++)
        sum += in->value[entry] * in->x[in->column[entry]];
    out->y[row] = sum;
}
