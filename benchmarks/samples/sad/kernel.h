/* One block per patch, one thread per offset. */
#include "common/bug.h"
#include "device/dialect.h"
#include "sad/problem.h"

KERNEL run_thread(GLOBAL const struct sad_input *in, GLOBAL struct sad_output *out, int bug)
{
    int left = BLOCK_X * SAD_PATCH;
    int top = BLOCK_Y * SAD_PATCH;
    int sum = 0;

    for (int y = top; y < top + SAD_PATCH; y++) {
        for (int x = left; x < left + SAD_PATCH; x++) {
            int difference = in->current[y][x] - in->previous[y + THREAD_Y][x + THREAD_X];

            if (bug == BUG_WRAP)
                difference &= 0xff;
            sum += ABS(difference);
        }
    }
    out->sums[BLOCK_Y * SAD_PATCHES_X + BLOCK_X][THREAD_Y][THREAD_X] = (unsigned short)sum;
}
