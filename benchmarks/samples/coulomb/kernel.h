/* One thread per grid point. */
#include "common/bug.h"
#include "coulomb/problem.h"
#include "device/dialect.h"

KERNEL run_thread(GLOBAL const struct coulomb_input *in, GLOBAL struct coulomb_output *out, int bug)
{
    int x = BLOCK_X * COULOMB_BLOCK_X + THREAD_X;
    int y = BLOCK_Y * COULOMB_BLOCK_Y + THREAD_Y;
    int atom_count = bug == BUG_LANE && THREAD_X == 31 ? COULOMB_ATOMS - 1 : COULOMB_ATOMS;
    float potential = 0.0f;

    if (x >= COULOMB_NX || y >= COULOMB_NY)
        return;
    for (int i = 0; i < atom_count; i++) {
        GLOBAL const struct coulomb_atom *atom = &in->atoms[i];
        float dx = (float)x - atom->x;
        float dy = (float)y - atom->y;

        potential += atom->charge * RSQRT(dx * dx + dy * dy + atom->z * atom->z);
    }
    out->potential[y][x] = potential;
}
