/* Kernels: how nvcc's code registers them, and each way to launch one. */
#include <stdlib.h>

#include "base/map.h"
#include "capture/cuda/runtime.h"
#include "capture/cuda/signature.h"

enum {
    MAX_PUSHED = 16 /* Only a launch inside another's arguments pushes a second. */
};

struct dim3 {
    unsigned x, y, z;
};

struct configuration {
    struct dim3 grid, block;
    size_t shared_size;
    void *stream;
};

struct module {
    const void *fatbin;
    bool is_read;
    char *ptx;
    uint32_t code;
};

struct kernel {
    struct module *module;
    const char *symbol;
    uint32_t number; /* 0 until it is first launched. */
    struct signature signature;
};

static struct map modules, kernels; /* By handle, and by host function or handle. */
static _Thread_local struct configuration pushed[MAX_PUSHED];
static _Thread_local unsigned pushed_count;

static const void **slot(struct map *map, const void *key)
{
    return needed(map_slot(map, &key, sizeof key));
}

WRAPPER(void **, __cudaRegisterFatBinary, void *fatbin)
{
    void **handle = REAL(__cudaRegisterFatBinary)(fatbin);

    if (recorder_enter()) {
        struct module *module = needed(calloc(1, sizeof *module));

        module->fatbin = fatbin;
        *slot(&modules, handle) = module;
    }
    recorder_leave();
    return handle;
}

/* A simulator may exit in the middle of a launch, and this then runs as an exit handler. */
WRAPPER(void, __cudaUnregisterFatBinary, void **handle)
{
    if (file_is_ours() && !recorder_is_launching()) {
        if (recorder_enter())
            cuda_forget(handle);
        recorder_leave();
    }
    REAL(__cudaUnregisterFatBinary)(handle);
}

WRAPPER(void, __cudaRegisterFunction, void **handle, const char *function, char *symbol,
        const char *name, int limit, void *thread, void *block, void *block_size, void *grid_size,
        int *warp_size)
{
    if (recorder_enter()) {
        struct kernel *kernel = needed(calloc(1, sizeof *kernel));

        kernel->module = (struct module *)*slot(&modules, handle);
        kernel->symbol = name;
        *slot(&kernels, function) = kernel;
    }
    recorder_leave();
    REAL(__cudaRegisterFunction)
    (handle, function, symbol, name, limit, thread, block, block_size, grid_size, warp_size);
}

WRAPPER(void, __cudaRegisterVar, void **handle, char *variable, char *symbol, const char *name,
        int is_extern, size_t size, int is_constant, int is_global)
{
    if (recorder_enter() && !is_extern)
        cuda_add_variable(handle, variable, name, size, is_constant);
    recorder_leave();
    REAL(__cudaRegisterVar)
    (handle, variable, symbol, name, is_extern, size, is_constant, is_global);
}

/* From CUDA 13 on, kernels are launched by handle. */
#define KERNEL_GETTER(name)                                                                        \
    WRAPPER(int, name, void **handle, const void *function)                                        \
    {                                                                                              \
        bool records = recorder_enter();                                                           \
        int status = REAL(name)(handle, function);                                                 \
                                                                                                   \
        if (records && status == 0)                                                                \
            *slot(&kernels, *handle) = *slot(&kernels, function);                                  \
        recorder_leave();                                                                          \
        return status;                                                                             \
    }

KERNEL_GETTER(__cudaGetKernel)
KERNEL_GETTER(cudaGetKernel)

WRAPPER(unsigned, __cudaPushCallConfiguration, struct dim3 grid, struct dim3 block,
        size_t shared_size, void *stream)
{
    pushed[pushed_count++ % MAX_PUSHED] = (struct configuration){grid, block, shared_size, stream};
    return REAL(__cudaPushCallConfiguration)(grid, block, shared_size, stream);
}

/* GPGPU-Sim keeps the configuration to itself, and the launch would be given a false one. */
WRAPPER(int, __cudaPopCallConfiguration, struct dim3 *grid, struct dim3 *block, size_t *shared_size,
        void **stream)
{
    int status = REAL(__cudaPopCallConfiguration)(grid, block, shared_size, stream);

    if (pushed_count > 0) {
        const struct configuration *last = &pushed[--pushed_count % MAX_PUSHED];

        *grid = last->grid;
        *block = last->block;
    }
    return status;
}

static void record_kernel(struct kernel *kernel)
{
    struct module *module = kernel->module;

    if (module && !module->is_read) {
        module->is_read = true;
        module->ptx = fatbin_ptx(module->fatbin);
        if (module->ptx)
            module->code = recorder_code(CAPTURE_PTX, module->ptx, strlen(module->ptx));
    }
    kernel->signature = signature_of(kernel->symbol, module ? module->ptx : NULL);
    kernel->number = recorder_kernel(module ? module->code : 0, kernel->signature.strings,
                                     kernel->signature.strings_size);
}

/* Any aligned word may be a pointer, since structures are passed by value. */
static void find_pointers(struct launch *launch, const struct signature *signature,
                          void **arguments)
{
    for (size_t i = 0; arguments && i < signature->argument_count; i++) {
        for (size_t at = 0; at + sizeof(uint64_t) <= signature->sizes[i]; at += sizeof(uint64_t)) {
            uint64_t word;

            memcpy(&word, (const char *)arguments[i] + at, sizeof word);

            struct buffer *buffer = buffer_at(word);
            if (buffer)
                launch_add_pointer(launch, i, at, buffer, word - buffer->address);
        }
    }
}

/* Returns whether to run it. */
static bool starts(const struct call *call, struct kernel *kernel, struct dim3 grid,
                   struct dim3 block, void **arguments)
{
    if (!call->records)
        return true;
    if (!kernel->number)
        record_kernel(kernel);

    struct launch *launch = recorder_new_launch(kernel->number);
    launch->payload.shape =
        (struct capture_shape){{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}};
    find_pointers(launch, &kernel->signature, arguments);
    return recorder_launch_starts(launch);
}

static bool kernel_starts(const struct call *call, const void *function, struct dim3 grid,
                          struct dim3 block, void **arguments)
{
    static struct kernel unregistered = {.symbol = "unnamed kernel"};
    struct kernel *kernel = call->records ? (struct kernel *)*slot(&kernels, function) : NULL;

    return starts(call, kernel ? kernel : &unregistered, grid, block, arguments);
}

/* We cannot see into a graph, so it is one launch, and is judged by what it does to memory. */
static bool graph_starts(const struct call *call)
{
    static struct kernel graph = {.symbol = "graph"};

    if (call->records)
        cuda_needs_full_capture(call->name);
    return starts(call, &graph, (struct dim3){0}, (struct dim3){0}, NULL);
}

/* A launch that the runtime turns down has changed nothing, and is recorded so. */
static int ended(const struct call *call, int status)
{
    if (call->records && (status != 0 || !records_launches() || cuda_wait()))
        recorder_launch_ended();
    recorder_leave();
    return status;
}

#define LAUNCHER(name)                                                                             \
    WRAPPER(int, name, const void *function, struct dim3 grid, struct dim3 block,                  \
            void **arguments, size_t shared_size, void *stream)                                    \
    {                                                                                              \
        struct call call = cuda_enter(#name, stream);                                              \
        bool runs = kernel_starts(&call, function, grid, block, arguments);                        \
                                                                                                   \
        return ended(                                                                              \
            &call, runs ? REAL(name)(function, grid, block, arguments, shared_size, stream) : 0);  \
    }

#define LAUNCHERS(suffix)                                                                          \
    LAUNCHER(cudaLaunchKernel##suffix)                                                             \
    LAUNCHER(__cudaLaunchKernel##suffix)                                                           \
    LAUNCHER(cudaLaunchCooperativeKernel##suffix)                                                  \
    WRAPPER(int, cudaLaunchKernelExC##suffix, const struct configuration *given,                   \
            const void *function, void **arguments)                                                \
    {                                                                                              \
        struct call call = cuda_enter(__func__, given->stream);                                    \
        bool runs = kernel_starts(&call, function, given->grid, given->block, arguments);          \
                                                                                                   \
        return ended(&call,                                                                        \
                     runs ? REAL(cudaLaunchKernelExC##suffix)(given, function, arguments) : 0);    \
    }                                                                                              \
    WRAPPER(int, cudaGraphLaunch##suffix, void *graph, void *stream)                               \
    {                                                                                              \
        struct call call = cuda_enter(__func__, stream);                                           \
                                                                                                   \
        return ended(&call,                                                                        \
                     graph_starts(&call) ? REAL(cudaGraphLaunch##suffix)(graph, stream) : 0);      \
    }

LAUNCHERS()
LAUNCHERS(_ptsz)
