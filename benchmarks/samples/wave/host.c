#include "common/random.h"
#include "common/sample.h"
#include "wave/problem.h"

#define STEP "pull", "damp", "move"

static void make_input(void *input)
{
    struct wave_input *in = input;
    uint64_t state = 7;

    in->stiffness = 0.2f; /* The scheme is stable up to 0.5. */
    in->damping = 0.98f;
    for (int y = 0; y < WAVE_NY; y++) {
        for (int x = 0; x < WAVE_NX; x++)
            in->rest[y][x] = random_between(&state, -1, 1);
    }
}

const struct sample wave_sample = {
    .name = "wave",
    .summary = "three steps of a wave",
    .threads = {WAVE_NX, WAVE_NY},
    .block = {WAVE_BLOCK_X, WAVE_BLOCK_Y},
    .kernels = (const char *const[]){STEP, STEP, STEP, NULL},
    .input_bytes = sizeof(struct wave_input),
    .output_bytes = sizeof(struct wave_output),
    .make_input = make_input,
};
