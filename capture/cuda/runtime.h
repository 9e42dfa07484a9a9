/*
 * The CUDA runtime, versions 11 to 13, as NVIDIA and GPGPU-Sim provide it. We declare the little
 * that we use ourselves, so that the library builds without CUDA. Errors are ints, and 0 is
 * success.
 */
#ifndef CAPTURE_CUDA_RUNTIME_H
#define CAPTURE_CUDA_RUNTIME_H

#include "capture/loader.h"
#include "capture/recorder.h"

enum direction {
    HOST_TO_HOST,
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE,
    ANY_DIRECTION
};

struct cuda_extent {
    size_t width, height, depth;
};

struct pitched_pointer {
    void *pointer;
    size_t pitch, width, height;
};

/* One wrapped call. Each has variants, such as NAME_ptsz for a default stream for each thread. */
struct call {
    const char *name;
    void *stream;
    bool is_async;
    bool records;
};

/* Enters the recorder, and brings it up to date. End with recorder_leave. */
struct call cuda_enter(const char *name, void *stream);

/* Waits for the device. If it reports an error, that is recorded, and this returns false. */
bool cuda_wait(void);

/* Refuses, with the name of the call, if only results are recorded. */
void cuda_needs_full_capture(const char *name);

/* Forgets the buffers of a module that is unloaded, or with NULL, those of the whole device. */
void cuda_forget(const void *module);

/* A __device__ variable. It becomes a buffer before the next step. */
void cuda_add_variable(void *module, void *symbol, const char *name, size_t size, bool is_constant);

/* The variable for a symbol that the runtime has accepted, or NULL. */
struct buffer *cuda_variable(const void *symbol);

extern const struct device cuda_memory, cuda_shared_memory;

/* The PTX in the fat binary that the program registers, to be freed, or NULL if it has none. */
char *fatbin_ptx(const void *wrapper);

#endif
