/* Each thread strides over the image and counts with atomics. */
#include "device/dialect.h"
#include "histogram/problem.h"

KERNEL run_thread(GLOBAL const struct histogram_input *in, GLOBAL struct histogram_output *out,
                  int bug)
{
    int first = BLOCK_X * HISTOGRAM_BLOCK + THREAD_X;

    (void)bug;
    for (int pixel = first; pixel < HISTOGRAM_PIXELS; pixel += HISTOGRAM_THREADS)
        ATOMIC_INCREMENT(&out->counts[in->pixels[pixel]]);
}
