/* How the kernel that wrote a field was launched, as far as that is known. */
#ifndef COMPARE_MODEL_LAUNCH_H
#define COMPARE_MODEL_LAUNCH_H

#include <stdint.h>

enum {
    WARP = 32,     /* NVIDIA's warp size. */
    WAVEFRONT = 64 /* AMD's. */
};

/* Sizes have x first. What is not known is 0. A block with no grid is the user's word. */
struct launch {
    uint64_t grid[3], block[3];
    unsigned warp;
};

#endif
