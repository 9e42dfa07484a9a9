/* Runs kernels. Each backend is compiled once per sample, around that sample's kernels. */
#ifndef SAMPLES_DEVICE_H
#define SAMPLES_DEVICE_H

#include "common/sample.h"

struct launch {
    struct extent grid;         /* In blocks. */
    struct extent block;        /* In threads. */
    const char *const *kernels; /* To launch in turn, then NULL. */
    const void *input;
    size_t input_bytes;
    void *output; /* Copied both ways: what no thread writes keeps its value. */
    size_t output_bytes;
    int bug; /* An enum bug, whose size the host and the device need not agree on. */
};

extern const char device_name[];

/* Waits for the kernels. Says why on standard error before it returns false. */
bool device_run(const struct launch *launch);

#endif
