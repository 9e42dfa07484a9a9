#include "common/output.h"
#include "common/random.h"
#include "common/sample.h"
#include "coulomb/problem.h"

static void make_input(void *input)
{
    struct coulomb_input *in = input;
    uint64_t state = 1;

    for (int i = 0; i < COULOMB_ATOMS; i++) {
        in->atoms[i].x = random_between(&state, 0, COULOMB_NX);
        in->atoms[i].y = random_between(&state, 0, COULOMB_NY);
        in->atoms[i].z = random_between(&state, 2, 10); /* Off the plane, so no distance is 0. */
        in->atoms[i].charge = random_between(&state, -1, 1);
    }
}

static bool write_output(const char *path, const void *output)
{
    const struct coulomb_output *out = output;
    const uint32_t shape[] = {COULOMB_NY, COULOMB_NX};

    return write_raw(path, shape, 2, out->potential, sizeof out->potential);
}

const struct sample coulomb_sample = {
    .name = "coulomb",
    .summary = "the potential of point charges",
    .threads = {COULOMB_NX, COULOMB_NY},
    .block = {COULOMB_BLOCK_X, COULOMB_BLOCK_Y},
    .input_bytes = sizeof(struct coulomb_input),
    .output_bytes = sizeof(struct coulomb_output),
    .make_input = make_input,
    .write_output = write_output,
};
