/* How the work is done. Nothing here can change a verdict. */
#ifndef COMPARE_SCAN_ENGINE_H
#define COMPARE_SCAN_ENGINE_H

struct simd;

struct engine {
    const struct simd *simd;
    int threads; /* At least 1. */
    /* Optional. Called on the calling thread, with the field's name and the share of it read. */
    void (*progress)(const char *field, double done);
};

/* The fastest vector loops that this processor runs, on all the threads that are available. */
struct engine engine_default(void);

#endif
