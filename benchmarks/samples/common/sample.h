/* What the host knows about a sample. Each NAME/host.c defines one. */
#ifndef SAMPLES_SAMPLE_H
#define SAMPLES_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>

struct extent {
    int x, y;
};

struct sample {
    const char *name;
    const char *summary;
    struct extent threads; /* How many the problem needs, in the whole grid. */
    struct extent block;
    const char *const *kernels; /* To launch in turn, then NULL. If NULL, run_thread runs once. */
    size_t input_bytes;
    size_t output_bytes;
    void (*make_input)(void *input);
    /* Says why on standard error before it returns false. NULL if there is no result. */
    bool (*write_output)(const char *path, const void *output);
};

extern const struct sample coulomb_sample, gemm_sample, histogram_sample, sad_sample, spmv_sample,
    stencil_sample, wave_sample;

#endif
