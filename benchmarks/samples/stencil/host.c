#include "common/output_hdf5.h"
#include "common/random.h"
#include "common/sample.h"
#include "stencil/problem.h"

static void make_input(void *input)
{
    struct stencil_input *in = input;
    uint64_t state = 2;

    in->diffusion = 0.15f; /* The scheme is stable up to 0.25. */
    for (int y = 0; y < STENCIL_NY; y++) {
        for (int x = 0; x < STENCIL_NX; x++)
            in->temperature[y][x] = random_between(&state, 280, 360);
    }
}

static bool write_output(const char *path, const void *output)
{
    const struct stencil_output *out = output;

    return write_hdf5(path, "temperature", STENCIL_NY, STENCIL_NX, out->temperature);
}

const struct sample stencil_sample = {
    .name = "stencil",
    .summary = "one step of heat diffusion",
    .threads = {STENCIL_NX, STENCIL_NY},
    .block = {STENCIL_TILE, STENCIL_TILE},
    .input_bytes = sizeof(struct stencil_input),
    .output_bytes = sizeof(struct stencil_output),
    .make_input = make_input,
    .write_output = write_output,
};
