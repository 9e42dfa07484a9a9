/* How often each byte value occurs in an image. */
#ifndef SAMPLES_HISTOGRAM_PROBLEM_H
#define SAMPLES_HISTOGRAM_PROBLEM_H

enum {
    HISTOGRAM_PIXELS = 50000,
    HISTOGRAM_BINS = 256,
    HISTOGRAM_THREADS = 1024,
    HISTOGRAM_BLOCK = 128,
};

struct histogram_input {
    unsigned char pixels[HISTOGRAM_PIXELS];
};

struct histogram_output {
    unsigned int counts[HISTOGRAM_BINS];
};

#endif
