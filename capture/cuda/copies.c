/* Copies and fills. */
#include "capture/cuda/runtime.h"

/* One end of a copy, as the program gives it. */
struct end {
    const void *pointer;
    size_t row_pitch, slice_pitch;
    size_t offset;
    bool is_symbol;
};

struct copy {
    struct end to, from;
    struct extent extent;
    enum direction direction;
};

struct end_3d {
    void *array;
    size_t x, y, z;
    struct pitched_pointer memory;
};

struct copy_3d {
    struct end_3d from, to;
    struct cuda_extent extent;
    enum direction direction;
};

/* Pinned memory counts as the host's here. What lands in it is noticed before the next step. */
static struct place place_of(const struct end *end, bool is_on_device, const struct call *call)
{
    const char *pointer = (const char *)end->pointer + end->offset;
    struct buffer *buffer =
        end->is_symbol ? cuda_variable(end->pointer) : buffer_at((uintptr_t)pointer);

    if (!buffer && is_on_device)
        refuse("%s is given device memory that the CUDA runtime did not allocate", call->name);
    if (!buffer || buffer->memory == MEMORY_PINNED)
        return (struct place){NULL, 0, pointer, end->row_pitch, end->slice_pitch};
    return (struct place){buffer,
                          end->is_symbol ? end->offset : (uintptr_t)pointer - buffer->address, NULL,
                          end->row_pitch, end->slice_pitch};
}

/* GPGPU-Sim's wait for one stream returns early, so we always wait for the whole device. */
static bool is_done(const struct call *call, bool is_download)
{
    return !(records_launches() || (is_download && call->is_async)) || cuda_wait();
}

static int copied(const struct call *call, int status, const struct copy *copy)
{
    if (call->records && status == 0 && copy->extent.width > 0) {
        bool within = copy->direction == DEVICE_TO_DEVICE;
        struct place to = place_of(&copy->to, within || copy->direction == HOST_TO_DEVICE, call);
        struct place from =
            place_of(&copy->from, within || copy->direction == DEVICE_TO_HOST, call);

        if (is_done(call, !to.buffer) && (to.buffer || from.buffer))
            recorder_copy(&to, &from, copy->extent);
    }
    recorder_leave();
    return status;
}

static int filled(const struct call *call, int status, struct end end, struct extent extent,
                  int value)
{
    if (call->records && status == 0 && extent.width > 0) {
        struct place to = place_of(&end, true, call);
        uint8_t byte = (uint8_t)value;

        if (is_done(call, false) && to.buffer)
            recorder_fill(&to, extent, &byte, 1);
    }
    recorder_leave();
    return status;
}

static struct end end_of_3d(const struct end_3d *end)
{
    size_t pitch = end->memory.pitch, slice = pitch * end->memory.height;

    return (struct end){end->memory.pointer, pitch, slice,
                        end->z * slice + end->y * pitch + end->x};
}

/* Kernels only read arrays, so a copy into one leaves nothing to judge. */
static int copied_3d(struct call *call, int status, const struct copy_3d *given)
{
    struct copy copy = {0};

    if (call->records && status == 0 && !given->to.array) {
        if (given->from.array)
            refuse("%s copies from an array, which cannot be recorded", call->name);
        copy = (struct copy){
            end_of_3d(&given->to), end_of_3d(&given->from),
            .extent = {given->extent.width, given->extent.height, given->extent.depth},
            given->direction};
    }
    return copied(call, status, &copy);
}

#define UNWRAPPED(...) __VA_ARGS__

/* Defines NAME and NAMEAsync, and each for per-thread streams. `record` uses `call` and `status`.
 */
#define TRANSFERS(name, parameters, arguments, record)                                             \
    TRANSFER(name, parameters, arguments, NULL, record)                                            \
    TRANSFER(name##_ptds, parameters, arguments, NULL, record)                                     \
    TRANSFER(name##Async, (UNWRAPPED parameters, void *stream), (UNWRAPPED arguments, stream),     \
             stream, record)                                                                       \
    TRANSFER(name##Async_ptsz, (UNWRAPPED parameters, void *stream),                               \
             (UNWRAPPED arguments, stream), stream, record)

#define TRANSFER(name, parameters, arguments, stream, record)                                      \
    WRAPPER(int, name, UNWRAPPED parameters)                                                       \
    {                                                                                              \
        struct call call = cuda_enter(#name, stream);                                              \
        int status = REAL(name)(UNWRAPPED arguments);                                              \
                                                                                                   \
        return record;                                                                             \
    }

#define COPIED(...) copied(&call, status, &(struct copy){__VA_ARGS__})

TRANSFERS(cudaMemcpy, (void *to, const void *from, size_t size, enum direction direction),
          (to, from, size, direction), (COPIED({to}, {from}, {size, 1, 1}, direction)))

TRANSFERS(cudaMemcpy2D,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
           size_t height, enum direction direction),
          (to, to_pitch, from, from_pitch, width, height, direction),
          (COPIED({to, to_pitch}, {from, from_pitch}, {width, height, 1}, direction)))

TRANSFERS(cudaMemcpy3D, (const struct copy_3d *copy), (copy), (copied_3d(&call, status, copy)))

TRANSFERS(cudaMemcpyToSymbol,
          (const void *symbol, const void *from, size_t size, size_t offset,
           enum direction direction),
          (symbol, from, size, offset, direction),
          (COPIED({symbol, .offset = offset, .is_symbol = true}, {from}, {size, 1, 1}, direction)))

TRANSFERS(cudaMemcpyFromSymbol,
          (void *to, const void *symbol, size_t size, size_t offset, enum direction direction),
          (to, symbol, size, offset, direction),
          (COPIED({to}, {symbol, .offset = offset, .is_symbol = true}, {size, 1, 1}, direction)))

TRANSFERS(cudaMemset, (void *to, int value, size_t size), (to, value, size),
          (filled(&call, status, (struct end){to}, (struct extent){size, 1, 1}, value)))

TRANSFERS(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
          (to, pitch, value, width, height),
          (filled(&call, status, (struct end){to, pitch}, (struct extent){width, height, 1},
                  value)))

TRANSFERS(cudaMemset3D, (struct pitched_pointer to, int value, struct cuda_extent extent),
          (to, value, extent),
          (filled(&call, status, (struct end){to.pointer, to.pitch, to.pitch *to.height},
                  (struct extent){extent.width, extent.height, extent.depth}, value)))

TRANSFER(cudaMemcpyPeer, (void *to, int to_device, const void *from, int from_device, size_t size),
         (to, to_device, from, from_device, size), NULL,
         (COPIED({to}, {from}, {size, 1, 1}, DEVICE_TO_DEVICE)))

TRANSFER(cudaMemcpyPeerAsync,
         (void *to, int to_device, const void *from, int from_device, size_t size, void *stream),
         (to, to_device, from, from_device, size, stream), stream,
         (COPIED({to}, {from}, {size, 1, 1}, DEVICE_TO_DEVICE)))
