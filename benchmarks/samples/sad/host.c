#include "common/output.h"
#include "common/random.h"
#include "common/sample.h"
#include "sad/problem.h"

enum {
    MOTION_X = 5,
    MOTION_Y = 2,
    NOISE = 8,
};

/* The current frame is the previous one, moved and with a little noise. */
static void make_input(void *input)
{
    struct sad_input *in = input;
    uint64_t state = 4;

    for (int y = 0; y < SAD_HEIGHT + SAD_SEARCH; y++) {
        for (int x = 0; x < SAD_WIDTH + SAD_SEARCH; x++)
            in->previous[y][x] = (unsigned char)random_below(&state, 256 - NOISE);
    }
    for (int y = 0; y < SAD_HEIGHT; y++) {
        for (int x = 0; x < SAD_WIDTH; x++) {
            int moved = in->previous[y + MOTION_Y][x + MOTION_X];

            in->current[y][x] = (unsigned char)(moved + random_below(&state, NOISE));
        }
    }
}

static bool write_output(const char *path, const void *output)
{
    const struct sad_output *out = output;
    const uint32_t shape[] = {SAD_PATCHES, SAD_SEARCH, SAD_SEARCH};

    return write_raw(path, shape, 3, out->sums, sizeof out->sums);
}

const struct sample sad_sample = {
    .name = "sad",
    .summary = "sums of absolute differences",
    .threads = {SAD_PATCHES_X * SAD_SEARCH, SAD_PATCHES_Y *SAD_SEARCH},
    .block = {SAD_SEARCH, SAD_SEARCH},
    .input_bytes = sizeof(struct sad_input),
    .output_bytes = sizeof(struct sad_output),
    .make_input = make_input,
    .write_output = write_output,
};
