/* One thread per cell, and three kernels for each step. */
#include "common/bug.h"
#include "device/dialect.h"
#include "wave/problem.h"

#define KERNELS(VISIT) VISIT(pull) VISIT(damp) VISIT(move)

#define CELL_X (BLOCK_X * WAVE_BLOCK_X + THREAD_X)
#define CELL_Y (BLOCK_Y * WAVE_BLOCK_Y + THREAD_Y)

/* The pond wraps around. */
DEVICE_FUNCTION float height(GLOBAL const struct wave_input *in, GLOBAL struct wave_output *pond,
                             int x, int y)
{
    x = (x + WAVE_NX) % WAVE_NX;
    y = (y + WAVE_NY) % WAVE_NY;
    return in->rest[y][x] + pond->rise[y][x];
}

KERNEL pull(GLOBAL const struct wave_input *in, GLOBAL struct wave_output *pond, int bug)
{
    int x = CELL_X, y = CELL_Y;
    float around = height(in, pond, x - 1, y) + height(in, pond, x + 1, y) +
                   height(in, pond, x, y - 1) + height(in, pond, x, y + 1);

    (void)bug;
    pond->speed[y][x] += in->stiffness * (around - 4.0f * height(in, pond, x, y));
}

KERNEL damp(GLOBAL const struct wave_input *in, GLOBAL struct wave_output *pond, int bug)
{
    if (bug != BUG_MASK || THREAD_X != 31)
        pond->speed[CELL_Y][CELL_X] *= in->damping;
}

KERNEL move(GLOBAL const struct wave_input *in, GLOBAL struct wave_output *pond, int bug)
{
    (void)in;
    (void)bug;
    pond->rise[CELL_Y][CELL_X] += pond->speed[CELL_Y][CELL_X];
}
