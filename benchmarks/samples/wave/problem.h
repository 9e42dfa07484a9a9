/* Ripples on a pond, for a few steps. Like most benchmarks, it writes no result. */
#ifndef SAMPLES_WAVE_PROBLEM_H
#define SAMPLES_WAVE_PROBLEM_H

enum {
    WAVE_NX = 64,
    WAVE_NY = 32,
    WAVE_BLOCK_X = 32,
    WAVE_BLOCK_Y = 4,
};

struct wave_input {
    float stiffness, damping;
    float rest[WAVE_NY][WAVE_NX]; /* The surface at the start. */
};

struct wave_output {
    float rise[WAVE_NY][WAVE_NX]; /* Since the start. */
    float speed[WAVE_NY][WAVE_NX];
};

#endif
