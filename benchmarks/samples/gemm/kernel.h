/* One thread per element of C. */
#include "common/bug.h"
#include "device/dialect.h"
#include "gemm/problem.h"

/* As many as half precision and TF32 have. */
DEVICE_FUNCTION float keep_10_mantissa_bits(float value)
{
    union {
        float value;
        unsigned int bits;
    } word = {value};

    word.bits &= ~0x1fffu;
    return word.value;
}

KERNEL run_thread(GLOBAL const struct gemm_input *in, GLOBAL struct gemm_output *out, int bug)
{
    int column = BLOCK_X * GEMM_TILE + THREAD_X;
    int row = BLOCK_Y * GEMM_TILE + THREAD_Y;
    float sum = 0.0f;

    if (row >= GEMM_ROWS || column >= GEMM_COLUMNS)
        return;
    for (int k = 0; k < GEMM_DEPTH; k++)
        sum += in->a[row][k] * in->b[k][column];
    out->c[row][column] = bug == BUG_PRECISION ? keep_10_mantissa_bits(sum) : sum;
}
