/*
 * A CUDA runtime for the tests, which aborts on any call that a real one would not take. A kernel
 * is a host function of the launch's arguments. Like a GPU, it has addresses that the host cannot
 * use, leaves garbage in new memory, and does a stream's work late. Like GPGPU-Sim, it keeps the
 * pushed configuration to itself.
 *
 * RUNTIME_BASE and RUNTIME_PITCH change its addresses, and RUNTIME_CALLS names a file to list calls
 * in. RUNTIME_LOSES_COPIES and RUNTIME_LOSES_FILLS are faults.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define API(name, ...)                                                                             \
    __attribute__((visibility("default"))) int name(__VA_ARGS__);                                  \
    int name(__VA_ARGS__)

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

enum {
    TO_DEVICE = 1,
    TO_HOST,
    WITHIN_DEVICE,
    ANY_DIRECTION,
    MAX_ALLOCATIONS = 1024,
    GARBAGE = 0xA5,
    INVALID_CONFIGURATION = 9,
};

struct dim3 {
    unsigned x, y, z;
};

struct configuration {
    struct dim3 grid, block;
    size_t shared_size;
    void *stream;
};

struct pitched {
    char *pointer;
    size_t pitch, width, height;
};

struct extent {
    size_t width, height, depth;
};

struct copy_3d {
    struct {
        void *array;
        size_t x, y, z;
        struct pitched memory;
    } from, to;
    struct extent extent;
    int direction;
};

typedef int kernel(void **arguments);

/* A launch if it has a function, or else a copy. */
struct work {
    kernel *function;
    void **arguments;
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, width, height;
};

static struct allocation {
    const char *address;
    size_t size;
    char *memory;
} allocations[MAX_ALLOCATIONS];

static struct {
    char *symbol, *name;
} last_variable;

static size_t allocation_count;
static struct work late, graph;
static void *capturing_stream;
static int sticky_error;

static _Noreturn void fail(const char *condition)
{
    fprintf(stderr, "test runtime: expected %s\n", condition);
    abort();
}

static size_t setting(const char *name, size_t otherwise)
{
    const char *value = getenv(name);

    return value ? strtoull(value, NULL, 0) : otherwise;
}

static void note(const char *call)
{
    const char *path = getenv("RUNTIME_CALLS");
    FILE *out = path ? fopen(path, "a") : NULL;

    if (out) {
        fprintf(out, "%s\n", call);
        fclose(out);
    }
}

static char *find(const void *address, size_t size)
{
    for (size_t i = 0; i < allocation_count; i++) {
        size_t offset = (uintptr_t)address - (uintptr_t)allocations[i].address;

        if (allocations[i].memory && offset < allocations[i].size) {
            CHECK(size <= allocations[i].size - offset);
            return allocations[i].memory + offset;
        }
    }
    return NULL;
}

/* For kernels. */
API(runtime_memory, const void *address, size_t size, void **memory)
{
    *memory = find(address, size);
    return *memory == NULL;
}

static void catch_up(void)
{
    struct work work = late;

    late = (struct work){0};
    if (work.function)
        sticky_error |= work.function(work.arguments);
    for (size_t row = 0; row < work.height; row++)
        memmove(work.to + row * work.to_pitch, work.from + row * work.from_pitch, work.width);
}

static int submit(const char *call, struct work work, void *stream)
{
    note(call);
    if (stream && stream == capturing_stream) {
        graph = work;
        return 0;
    }
    CHECK(!capturing_stream);
    catch_up();
    late = work;
    if (!stream && !work.function)
        catch_up();
    return 0;
}

API(cudaDeviceSynchronize, void)
{
    note("wait");
    CHECK(!capturing_stream);
    catch_up();
    return sticky_error;
}

static void add_allocation(char *address, size_t size, char *memory)
{
    CHECK(memory && allocation_count < MAX_ALLOCATIONS);
    allocations[allocation_count++] = (struct allocation){address, size, memory};
    memset(memory, (int)setting("RUNTIME_GARBAGE", GARBAGE), size);
}

API(cudaMalloc, void **pointer, size_t size)
{
    static uintptr_t used;

    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    *pointer = (void *)(setting("RUNTIME_BASE", 0x100000000000) + used);
    used += (size / 256 + 1) * 256;
    add_allocation(*pointer, size, malloc(size));
    return 0;
}

API(cudaMallocAsync, void **pointer, size_t size, void *stream)
{
    return stream ? cudaMalloc(pointer, size) : 1;
}

API(cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height)
{
    *pitch = width + setting("RUNTIME_PITCH", 0);
    return cudaMalloc(pointer, *pitch * height);
}

API(cudaMalloc3D, struct pitched *made, struct extent extent)
{
    *made = (struct pitched){.width = extent.width, .height = extent.height};
    return cudaMallocPitch((void **)&made->pointer, &made->pitch, extent.width,
                           extent.height * extent.depth);
}

API(cudaMallocHost, void **pointer, size_t size)
{
    *pointer = malloc(size);
    add_allocation(*pointer, size, *pointer);
    return 0;
}

API(cudaMallocManaged, void **pointer, size_t size, unsigned flags)
{
    return flags == 1 ? cudaMallocHost(pointer, size) : 1;
}

API(cudaHostRegister, void *pointer, size_t size, unsigned flags)
{
    CHECK(flags == 2 && allocation_count < MAX_ALLOCATIONS);
    allocations[allocation_count++] = (struct allocation){pointer, size, pointer};
    return 0;
}

API(cudaFree, void *pointer)
{
    catch_up();
    for (size_t i = 0; i < allocation_count; i++) {
        if (allocations[i].address == pointer && allocations[i].memory) {
            free(allocations[i].memory);
            allocations[i].memory = NULL;
            return 0;
        }
    }
    return pointer != NULL;
}

API(cudaFreeAsync, void *pointer, void *stream)
{
    return stream ? cudaFree(pointer) : 1;
}

API(cudaDeviceReset, void)
{
    for (size_t i = 0; i < allocation_count; i++)
        cudaFree((void *)allocations[i].address);
    return 0;
}

static char *reach(const void *pointer, size_t size, bool is_on_device, int direction)
{
    char *memory = find(pointer, size);

    if (direction != ANY_DIRECTION)
        CHECK(is_on_device ? memory != NULL : !memory || memory == pointer);
    return memory ? memory : (char *)pointer;
}

API(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
    size_t height, int direction, void *stream)
{
    struct work copy = {
        .to = reach(to, (height - 1) * to_pitch + width, direction != TO_HOST, direction),
        reach(from, (height - 1) * from_pitch + width, direction != TO_DEVICE, direction),
        to_pitch,
        from_pitch,
        width,
        height};

    if (direction == ANY_DIRECTION && setting("RUNTIME_LOSES_COPIES", 0))
        return 0;
    return submit("copy", copy, stream);
}

API(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
    size_t height, int direction)
{
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, direction, NULL);
}

API(cudaMemcpy3D, const struct copy_3d *copy)
{
    const struct pitched *to = &copy->to.memory, *from = &copy->from.memory;

    for (size_t z = 0; z < copy->extent.depth; z++)
        cudaMemcpy2D(
            to->pointer + ((copy->to.z + z) * to->height + copy->to.y) * to->pitch + copy->to.x,
            to->pitch,
            from->pointer + ((copy->from.z + z) * from->height + copy->from.y) * from->pitch +
                copy->from.x,
            from->pitch, copy->extent.width, copy->extent.height, copy->direction);
    return 0;
}

#define COPIES(blocking, async)                                                                    \
    API(blocking, void *to, const void *from, size_t size, int direction)                          \
    {                                                                                              \
        return cudaMemcpy2D(to, 0, from, 0, size, 1, direction);                                   \
    }                                                                                              \
    API(async, void *to, const void *from, size_t size, int direction, void *stream)               \
    {                                                                                              \
        return cudaMemcpy2DAsync(to, 0, from, 0, size, 1, direction, stream);                      \
    }

COPIES(cudaMemcpy, cudaMemcpyAsync)
COPIES(cudaMemcpy_ptds, cudaMemcpyAsync_ptsz)

/* A variable's symbol serves as its address. Like GPGPU-Sim, this also takes its name. */
API(cudaMemcpyToSymbol, char *symbol, const void *from, size_t size, size_t offset, int direction)
{
    CHECK(direction == TO_DEVICE);
    if (!find(symbol, size) && strcmp(symbol, last_variable.name) == 0)
        symbol = last_variable.symbol;
    return cudaMemcpy(symbol + offset, from, size, direction);
}

API(cudaMemcpyFromSymbol, void *to, const char *symbol, size_t size, size_t offset, int direction)
{
    CHECK(direction == TO_HOST);
    return cudaMemcpy(to, symbol + offset, size, direction);
}

API(cudaMemcpyFromSymbolAsync, void *to, const char *symbol, size_t size, size_t offset,
    int direction, void *stream)
{
    return cudaMemcpyAsync(to, symbol + offset, size, direction, stream);
}

API(cudaGetSymbolAddress, void **pointer, void *symbol)
{
    *pointer = symbol;
    return 0;
}

API(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t size)
{
    CHECK(to_device == 0 && from_device == 1);
    return cudaMemcpy(to, from, size, WITHIN_DEVICE);
}

API(cudaMemset2D, char *to, size_t pitch, int value, size_t width, size_t height)
{
    note("fill");
    catch_up();
    for (size_t row = 0; row < height && !setting("RUNTIME_LOSES_FILLS", 0); row++)
        memset(reach(to + row * pitch, width, true, TO_DEVICE), value, width);
    return 0;
}

API(cudaMemset3D, struct pitched to, int value, struct extent extent)
{
    for (size_t z = 0; z < extent.depth; z++)
        cudaMemset2D(to.pointer + z * to.height * to.pitch, to.pitch, value, extent.width,
                     extent.height);
    return 0;
}

API(cudaMemset, void *to, int value, size_t size)
{
    return cudaMemset2D(to, 0, value, size, 1);
}

API(cudaMemsetAsync_ptsz, void *to, int value, size_t size, void *stream)
{
    return stream ? cudaMemset(to, value, size) : 1;
}

API(__cudaRegisterFatBinary, void)
{
    return 1;
}

API(__cudaRegisterFunction, void)
{
    return 0;
}

API(__cudaRegisterVar, void *module, char *symbol, char *name, char *same_name, int is_extern,
    size_t size)
{
    CHECK(module && strcmp(name, same_name) == 0 && !is_extern);
    last_variable.symbol = symbol;
    last_variable.name = name;
    add_allocation(symbol, size, malloc(size));
    memset(find(symbol, size), 1, size);
    return 0;
}

API(__cudaPushCallConfiguration, void)
{
    return 0;
}

API(__cudaPopCallConfiguration, void)
{
    return 0;
}

/* A handle points to its function. */
API(__cudaGetKernel, kernel ***handle, kernel *function)
{
    *handle = malloc(sizeof function);
    CHECK(*handle);
    **handle = function;
    return 0;
}

API(cudaLaunchKernelExC, const struct configuration *given, kernel *function, void **arguments)
{
    if (given->grid.x == 0)
        return INVALID_CONFIGURATION;
    CHECK(given->block.x > 0 && given->shared_size == 48);
    return submit("launch", (struct work){function, arguments}, given->stream);
}

#define LAUNCHER(name, type, function)                                                             \
    API(name, type given, struct dim3 grid, struct dim3 block, void **arguments,                   \
        size_t shared_size, void *stream)                                                          \
    {                                                                                              \
        return cudaLaunchKernelExC(&(struct configuration){grid, block, shared_size, stream},      \
                                   function, arguments);                                           \
    }

LAUNCHER(cudaLaunchKernel, kernel *, given)
LAUNCHER(cudaLaunchKernel_ptsz, kernel *, given)
LAUNCHER(cudaLaunchCooperativeKernel, kernel *, given)
LAUNCHER(cudaLaunchCooperativeKernel_ptsz, kernel *, given)
LAUNCHER(__cudaLaunchKernel, kernel **, *given)
LAUNCHER(__cudaLaunchKernel_ptsz, kernel **, *given)

API(cudaStreamBeginCapture, void *stream)
{
    capturing_stream = stream;
    return 0;
}

API(cudaStreamIsCapturing, void *stream, int *status)
{
    *status = stream == capturing_stream;
    return 0;
}

API(cudaStreamEndCapture, void)
{
    capturing_stream = NULL;
    return 0;
}

API(cudaGraphLaunch, void *unused, void *stream)
{
    (void)unused;
    return submit("launch", graph, stream);
}
