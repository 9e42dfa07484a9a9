/* The bugs that can be planted. Kernels include this too, so it holds only the numbers. */
#ifndef SAMPLES_BUG_H
#define SAMPLES_BUG_H

enum bug {
    BUG_NONE,
    BUG_LANE,
    BUG_TAIL,
    BUG_HALO,
    BUG_PRECISION,
    BUG_WRAP,
    BUG_MASK,
};

#endif
