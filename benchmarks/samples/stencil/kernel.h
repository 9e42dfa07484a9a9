/* One thread per cell, one block per tile. */
#include "common/bug.h"
#include "device/dialect.h"
#include "stencil/problem.h"

/* A neighbour that is out of reach is replaced by the cell itself, so no heat flows. */
DEVICE_FUNCTION int neighbour(int cell, int step, int cell_count, int bug)
{
    int next = cell + step;

    if (bug == BUG_HALO && next / STENCIL_TILE != cell / STENCIL_TILE)
        return cell;
    return next >= 0 && next < cell_count ? next : cell;
}

KERNEL run_thread(GLOBAL const struct stencil_input *in, GLOBAL struct stencil_output *out, int bug)
{
    int x = BLOCK_X * STENCIL_TILE + THREAD_X;
    int y = BLOCK_Y * STENCIL_TILE + THREAD_Y;

    if (x >= STENCIL_NX || y >= STENCIL_NY)
        return;

    float centre = in->temperature[y][x];
    float west = in->temperature[y][neighbour(x, -1, STENCIL_NX, bug)];
    float east = in->temperature[y][neighbour(x, 1, STENCIL_NX, bug)];
    float north = in->temperature[neighbour(y, -1, STENCIL_NY, bug)][x];
    float south = in->temperature[neighbour(y, 1, STENCIL_NY, bug)][x];

    out->temperature[y][x] = centre + in->diffusion * (west + east + north + south - 4.0f * centre);
}
