/* One explicit step of the heat equation, on a plate with insulated edges. */
#ifndef SAMPLES_STENCIL_PROBLEM_H
#define SAMPLES_STENCIL_PROBLEM_H

enum {
    STENCIL_NX = 112,
    STENCIL_NY = 80,
    STENCIL_TILE = 16,
};

struct stencil_input {
    float diffusion; /* The share of each neighbour's difference that flows in one step. */
    float temperature[STENCIL_NY][STENCIL_NX];
};

struct stencil_output {
    float temperature[STENCIL_NY][STENCIL_NX];
};

#endif
