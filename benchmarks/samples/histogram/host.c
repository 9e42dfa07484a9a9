#include "common/output.h"
#include "common/random.h"
#include "common/sample.h"
#include "histogram/problem.h"

static void make_input(void *input)
{
    struct histogram_input *in = input;
    uint64_t state = 5;

    /* The mean of two draws crowds the middle bins, so that threads contend for them. */
    for (int i = 0; i < HISTOGRAM_PIXELS; i++) {
        int first = random_below(&state, HISTOGRAM_BINS);
        int second = random_below(&state, HISTOGRAM_BINS);

        in->pixels[i] = (unsigned char)((first + second) / 2);
    }
}

static bool write_output(const char *path, const void *output)
{
    const struct histogram_output *out = output;
    const uint32_t shape[] = {HISTOGRAM_BINS};

    return write_raw(path, shape, 1, out->counts, sizeof out->counts);
}

const struct sample histogram_sample = {
    .name = "histogram",
    .summary = "the counts of pixel values",
    .threads = {HISTOGRAM_THREADS, 1},
    .block = {HISTOGRAM_BLOCK, 1},
    .input_bytes = sizeof(struct histogram_input),
    .output_bytes = sizeof(struct histogram_output),
    .make_input = make_input,
    .write_output = write_output,
};
