/* The program around each sample. The build sets SAMPLE to the one that it runs. */
#include <stdio.h>
#include <stdlib.h>

#include "common/plant.h"
#include "common/sample.h"
#include "device/device.h"

static int blocks_to_cover(int threads, int block, enum bug bug)
{
    return bug == BUG_TAIL ? threads / block : (threads + block - 1) / block;
}

static bool run_sample(const struct sample *sample, enum bug bug, const char *path)
{
    void *input = calloc(1, sample->input_bytes);
    void *output = calloc(1, sample->output_bytes);
    struct launch launch = {
        .grid = {blocks_to_cover(sample->threads.x, sample->block.x, bug),
                 blocks_to_cover(sample->threads.y, sample->block.y, bug)},
        .block = sample->block,
        .kernels = sample->kernels ? sample->kernels : (const char *const[]){"run_thread", NULL},
        .input = input,
        .input_bytes = sample->input_bytes,
        .output = output,
        .output_bytes = sample->output_bytes,
        .bug = (int)bug,
    };
    bool done = false;

    if (input && output) {
        sample->make_input(input);
        done = device_run(&launch) && (!path || sample->write_output(path, output));
    } else {
        perror(sample->name);
    }
    free(input);
    free(output);
    return done;
}

int main(int argc, char **argv)
{
    const struct sample *sample = &SAMPLE;

    if (argc != (sample->write_output ? 2 : 1)) {
        fprintf(stderr, "usage: [BUG=NAME] %s%s\n", sample->name,
                sample->write_output ? " OUTPUT_FILE" : "");
        return EXIT_FAILURE;
    }

    const struct planted_bug *bug = choose_bug(getenv("BUG"), sample->name);

    if (!bug || !run_sample(sample, bug->id, argv[1]))
        return EXIT_FAILURE;
    if (argv[1])
        printf("%s (%s): wrote %s to %s\n", sample->name, device_name, sample->summary, argv[1]);
    else
        printf("%s (%s): ran %s\n", sample->name, device_name, sample->summary);
    if (bug->id != BUG_NONE)
        printf("%s (%s): planted BUG=%s: %s\n", sample->name, device_name, bug->name, bug->effect);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
