/* Motion search: each patch's sum of absolute differences from the previous frame, by offset. */
#ifndef SAMPLES_SAD_PROBLEM_H
#define SAMPLES_SAD_PROBLEM_H

enum {
    SAD_WIDTH = 48,
    SAD_HEIGHT = 32,
    SAD_PATCH = 4,
    SAD_SEARCH = 8, /* Offsets tried in each direction. */
    SAD_PATCHES_X = SAD_WIDTH / SAD_PATCH,
    SAD_PATCHES_Y = SAD_HEIGHT / SAD_PATCH,
    SAD_PATCHES = SAD_PATCHES_X * SAD_PATCHES_Y,
};

struct sad_input {
    unsigned char current[SAD_HEIGHT][SAD_WIDTH];
    unsigned char previous[SAD_HEIGHT + SAD_SEARCH][SAD_WIDTH + SAD_SEARCH];
};

struct sad_output {
    unsigned short sums[SAD_PATCHES][SAD_SEARCH][SAD_SEARCH];
};

#endif
