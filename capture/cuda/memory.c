/* Allocating and freeing. */
#include "capture/cuda/runtime.h"

/* Ends a call that has allocated the buffer, unless `status` says otherwise. */
static int allocated(const struct call *call, int status, void *const *pointer,
                     struct buffer description, enum initial initial)
{
    if (call->records && status == 0 && description.size > 0 &&
        (!call->is_async || !records_launches() || cuda_wait())) {
        description.device =
            buffer_is_shared_with_host(&description) ? &cuda_shared_memory : &cuda_memory;
        description.handle = *pointer;
        description.address = (uintptr_t)*pointer;
        recorder_allocate(&description, "", initial);
    }
    recorder_leave();
    return status;
}

/* `arguments` are the call's, in brackets. `pointer` and `size` are among them. */
#define ALLOCATOR(name, kind, stream, arguments, ...)                                              \
    WRAPPER(int, name, __VA_ARGS__)                                                                \
    {                                                                                              \
        struct call call = cuda_enter(#name, stream);                                              \
                                                                                                   \
        if (call.records && (kind) == MEMORY_MANAGED)                                              \
            cuda_needs_full_capture(#name);                                                        \
        return allocated(&call, REAL(name) arguments, pointer,                                     \
                         (struct buffer){.memory = (kind), .size = size}, INITIALLY_UNDEFINED);    \
    }

#define STREAM_ALLOCATORS(suffix)                                                                  \
    ALLOCATOR(cudaMallocAsync##suffix, MEMORY_DEVICE, stream, (pointer, size, stream),             \
              void **pointer, size_t size, void *stream)                                           \
    ALLOCATOR(cudaMallocFromPoolAsync##suffix, MEMORY_DEVICE, stream,                              \
              (pointer, size, pool, stream), void **pointer, size_t size, void *pool,              \
              void *stream)

ALLOCATOR(cudaMalloc, MEMORY_DEVICE, NULL, (pointer, size), void **pointer, size_t size)
ALLOCATOR(cudaMallocManaged, MEMORY_MANAGED, NULL, (pointer, size, flags), void **pointer,
          size_t size, unsigned flags)
ALLOCATOR(cudaMallocHost, MEMORY_PINNED, NULL, (pointer, size), void **pointer, size_t size)
ALLOCATOR(cudaHostAlloc, MEMORY_PINNED, NULL, (pointer, size, flags), void **pointer, size_t size,
          unsigned flags)
STREAM_ALLOCATORS()
STREAM_ALLOCATORS(_ptsz)

WRAPPER(int, cudaHostRegister, void *pointer, size_t size, unsigned flags)
{
    struct call call = cuda_enter(__func__, NULL);

    return allocated(&call, REAL(cudaHostRegister)(pointer, size, flags), &pointer,
                     (struct buffer){.memory = MEMORY_PINNED, .size = size}, INITIALLY_SET);
}

WRAPPER(int, cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height)
{
    struct call call = cuda_enter(__func__, NULL);
    int status = REAL(cudaMallocPitch)(pointer, pitch, width, height);

    return allocated(
        &call, status, pointer,
        (struct buffer){.size = width * height, .row_size = width, .pitch = status ? 0 : *pitch},
        INITIALLY_UNDEFINED);
}

WRAPPER(int, cudaMalloc3D, struct pitched_pointer *made, struct cuda_extent extent)
{
    struct call call = cuda_enter(__func__, NULL);
    int status = REAL(cudaMalloc3D)(made, extent);

    return allocated(&call, status, &made->pointer,
                     (struct buffer){.size = extent.width * extent.height * extent.depth,
                                     .row_size = extent.width,
                                     .pitch = status ? 0 : made->pitch},
                     INITIALLY_UNDEFINED);
}

WRAPPER(int, cudaHostGetDevicePointer, void **pointer, void *host, unsigned flags)
{
    if (settings()->path)
        cuda_needs_full_capture(__func__);
    return REAL(cudaHostGetDevicePointer)(pointer, host, flags);
}

/* GPGPU-Sim has no address for a variable, so we learn it only if the program asks. */
WRAPPER(int, cudaGetSymbolAddress, void **pointer, const void *symbol)
{
    struct call call = cuda_enter(__func__, NULL);
    int status = REAL(cudaGetSymbolAddress)(pointer, symbol);
    struct buffer *variable = call.records && status == 0 ? cuda_variable(symbol) : NULL;

    if (variable)
        variable->address = (uintptr_t)*pointer;
    recorder_leave();
    return status;
}

static int freed(const struct call *call, int status, const void *pointer)
{
    struct buffer *buffer = call->records && status == 0 ? buffer_at((uintptr_t)pointer) : NULL;

    if (buffer && buffer->handle == pointer)
        buffer_remove(buffer);
    recorder_leave();
    return status;
}

#define FREER(name, stream, arguments, ...)                                                        \
    WRAPPER(int, name, __VA_ARGS__)                                                                \
    {                                                                                              \
        struct call call = cuda_enter(#name, stream);                                              \
                                                                                                   \
        return freed(&call, REAL(name) arguments, pointer);                                        \
    }

FREER(cudaFree, NULL, (pointer), void *pointer)
FREER(cudaFreeHost, NULL, (pointer), void *pointer)
FREER(cudaHostUnregister, NULL, (pointer), void *pointer)
FREER(cudaFreeAsync, stream, (pointer, stream), void *pointer, void *stream)
FREER(cudaFreeAsync_ptsz, stream, (pointer, stream), void *pointer, void *stream)

#define RESETTER(name)                                                                             \
    WRAPPER(int, name, void)                                                                       \
    {                                                                                              \
        if (cuda_enter(#name, NULL).records)                                                       \
            cuda_forget(NULL);                                                                     \
        recorder_leave();                                                                          \
        return REAL(name)();                                                                       \
    }

RESETTER(cudaDeviceReset)
RESETTER(cudaThreadExit)
