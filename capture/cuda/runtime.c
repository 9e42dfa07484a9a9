/* What the wrappers share: our own access to the device, variables, and calls that are refused. */
#include "capture/cuda/runtime.h"

#include <stdlib.h>

#include "capture/cuda/signature.h"

int cudaDeviceSynchronize(void);
int cudaGetLastError(void);
int cudaMemcpy(void *to, const void *from, size_t size, enum direction direction);
int cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset, enum direction);
int cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                       enum direction direction);
int cudaStreamIsCapturing(void *stream, int *status);

#define STREAM_PER_THREAD ((void *)2)

struct variable {
    struct buffer description;
    const char *name;
    bool is_known; /* It has a buffer, or the runtime has left it out. */
    struct variable *next;
};

static struct variable *variables, **last_variable = &variables;
static int graphs_being_built;

/* GPGPU-Sim copies nothing unless the direction is given. */
static int read_memory(const struct buffer *buffer, uint64_t offset, size_t size, void *to)
{
    return REAL(cudaMemcpy)(to, (char *)buffer->handle + offset, size, DEVICE_TO_HOST);
}

/* The copy may return before it is done, and a stream of the program's need not wait for it. */
static int write_memory(const struct buffer *buffer, uint64_t offset, size_t size, const void *from)
{
    int status = REAL(cudaMemcpy)((char *)buffer->handle + offset, from, size, HOST_TO_DEVICE);

    return status ? status : REAL(cudaDeviceSynchronize)();
}

static int read_shared(const struct buffer *buffer, uint64_t offset, size_t size, void *to)
{
    memcpy(to, (char *)buffer->handle + offset, size);
    return 0;
}

static int write_shared(const struct buffer *buffer, uint64_t offset, size_t size, const void *from)
{
    memcpy((char *)buffer->handle + offset, from, size);
    return 0;
}

static int read_variable(const struct buffer *buffer, uint64_t offset, size_t size, void *to)
{
    return REAL(cudaMemcpyFromSymbol)(to, buffer->handle, size, offset, DEVICE_TO_HOST);
}

static int write_variable(const struct buffer *buffer, uint64_t offset, size_t size,
                          const void *from)
{
    int status = REAL(cudaMemcpyToSymbol)(buffer->handle, from, size, offset, HOST_TO_DEVICE);

    return status ? status : REAL(cudaDeviceSynchronize)();
}

const struct device cuda_memory = {read_memory, write_memory};
const struct device cuda_shared_memory = {read_shared, write_shared};
static const struct device variable_memory = {read_variable, write_variable};

bool cuda_wait(void)
{
    int status = REAL(cudaDeviceSynchronize)();

    if (status != 0)
        recorder_fail("CUDA", status);
    return status == 0;
}

void cuda_needs_full_capture(const char *name)
{
    if (!records_launches())
        refuse("the program uses %s, whose results may reach the host unseen; capture it without "
               "--results-only",
               name);
}

void cuda_add_variable(void *module, void *symbol, const char *name, size_t size, bool is_constant)
{
    struct variable *variable = needed(calloc(1, sizeof *variable));

    variable->description = (struct buffer){
        &variable_memory, is_constant ? MEMORY_CONSTANT : MEMORY_DEVICE, symbol, module, 0, size};
    variable->name = needed(strdup(name));
    *last_variable = variable;
    last_variable = &variable->next;
}

static struct buffer *variable_at(const void *symbol)
{
    struct buffer *buffer = buffers;

    while (buffer && (buffer->device != &variable_memory || buffer->handle != symbol))
        buffer = buffer->next;
    return buffer;
}

/* GPGPU-Sim also takes a variable's name for its symbol, and Rodinia's kmeans relies on that. */
struct buffer *cuda_variable(const void *symbol)
{
    struct buffer *buffer = variable_at(symbol);

    for (const struct variable *named = variables; !buffer && named; named = named->next)
        if (strcmp(named->name, symbol) == 0)
            buffer = variable_at(named->description.handle);
    return buffer;
}

static void allocate_variables(void)
{
    for (struct variable *variable = variables; variable; variable = variable->next) {
        if (variable->is_known || variable->description.size == 0)
            continue;

        /* The linker drops variables that no kernel uses, and then they cannot be read. */
        char *name = demangled(variable->name), probe;
        bool exists =
            !records_launches() || read_variable(&variable->description, 0, 1, &probe) == 0;
        struct buffer *buffer = recorder_allocate(&variable->description, name,
                                                  exists ? INITIALLY_SET : INITIALLY_UPLOADED);

        if (!exists) {
            buffer->memory = MEMORY_CONSTANT;
            REAL(cudaGetLastError)();
        }
        variable->is_known = true;
        free(name);
    }
}

void cuda_forget(const void *module)
{
    for (struct buffer *buffer = buffers, *next; buffer; buffer = next) {
        next = buffer->next;
        if (module ? buffer->owner == module
                   : buffer->device == &cuda_memory || buffer->device == &cuda_shared_memory ||
                         buffer->device == &variable_memory)
            buffer_remove(buffer);
    }
    for (struct variable *variable = variables; variable; variable = variable->next) {
        if (!module)
            variable->is_known = false;
        else if (variable->description.owner == module)
            variable->description.size = 0;
    }
}

/* A call that adds to a graph does no work yet, and waiting for the device would spoil the graph.
 */
static bool adds_to_graph(const struct call *call)
{
    void *stream = !call->stream && strstr(call->name, "_ptsz") ? STREAM_PER_THREAD : call->stream;
    int is_capturing = 0;

    if (graphs_being_built == 0)
        return false;
    if (!stream || strstr(call->name, "Malloc") ||
        REAL(cudaStreamIsCapturing)(stream, &is_capturing) != 0 || !is_capturing)
        refuse("%s is called while a graph is being built, and cannot be recorded", call->name);
    return true;
}

/* The runtime's own exit handler is older than this one, so it runs later. */
static void notice_at_exit(void)
{
    if (file_is_ours() && !recorder_is_launching()) {
        cuda_enter("exit", NULL);
        recorder_leave();
    }
}

struct call cuda_enter(const char *name, void *stream)
{
    static bool looks_at_exit;
    struct call call = {name, stream, strstr(name, "Async") != NULL, recorder_enter()};

    call.records = call.records && !adds_to_graph(&call);
    if (!call.records)
        return call;

    const char *hidden = loader_hidden_runtime();
    if (hidden) {
        cuda_needs_full_capture(hidden);
        call.records = cuda_wait();
        if (!looks_at_exit)
            looks_at_exit = atexit(notice_at_exit) == 0;
    }
    if (call.records)
        allocate_variables();
    if (call.records && records_launches())
        recorder_notice(hidden != NULL);
    return call;
}

static int count_graph(int status, int change)
{
    if (recorder_enter() && (status == 0 || (change < 0 && graphs_being_built > 0)))
        graphs_being_built += change;
    recorder_leave();
    return status;
}

#define GRAPH_BUILDERS(suffix)                                                                     \
    WRAPPER(int, cudaStreamBeginCapture##suffix, void *stream, int mode)                           \
    {                                                                                              \
        return count_graph(REAL(cudaStreamBeginCapture##suffix)(stream, mode), 1);                 \
    }                                                                                              \
    WRAPPER(int, cudaStreamEndCapture##suffix, void *stream, void **graph)                         \
    {                                                                                              \
        return count_graph(REAL(cudaStreamEndCapture##suffix)(stream, graph), -1);                 \
    }                                                                                              \
    REFUSED(cudaStreamBeginCaptureToGraph##suffix, "adding to an existing graph")

GRAPH_BUILDERS()
GRAPH_BUILDERS(_ptsz)

/* clang-format off */
REFUSED(__cudaRegisterManagedVar, "__managed__ variables")
REFUSED(cudaGraphAddMemAllocNode, "memory that a graph allocates")
REFUSED(cudaCreateSurfaceObject, "surfaces")
REFUSED(cudaBindSurfaceToArray, "surfaces")
REFUSED(cudaMemcpyFromArray, "copies from arrays")
REFUSED(cudaMemcpyFromArray_ptds, "copies from arrays")
REFUSED(cudaMemcpyFromArrayAsync, "copies from arrays")
REFUSED(cudaMemcpyFromArrayAsync_ptsz, "copies from arrays")
REFUSED(cudaMemcpy2DFromArray, "copies from arrays")
REFUSED(cudaMemcpy2DFromArray_ptds, "copies from arrays")
REFUSED(cudaMemcpy2DFromArrayAsync, "copies from arrays")
REFUSED(cudaMemcpy2DFromArrayAsync_ptsz, "copies from arrays")
REFUSED(cudaMemcpyBatchAsync, "batches of copies")
REFUSED(cudaMemcpyBatchAsync_ptsz, "batches of copies")
REFUSED(cudaMemcpy3DBatchAsync, "batches of copies")
REFUSED(cudaMemcpy3DBatchAsync_ptsz, "batches of copies")
REFUSED(cudaLaunchCooperativeKernelMultiDevice, "launches on several devices at once")
REFUSED(cudaIpcOpenMemHandle, "another process's memory")
REFUSED(cudaExternalMemoryGetMappedBuffer, "another API's memory")
REFUSED(cudaGraphicsResourceGetMappedPointer, "another API's memory")
REFUSED(cudaLibraryGetGlobal, "the variables of a loaded library")
REFUSED(cudaLibraryGetManaged, "the variables of a loaded library")
REFUSED(cuMemAlloc_v2, "CUDA's driver API")
REFUSED(cuMemAllocPitch_v2, "CUDA's driver API")
REFUSED(cuMemAllocManaged, "CUDA's driver API")
REFUSED(cuMemAllocAsync, "CUDA's driver API")
REFUSED(cuMemMap, "CUDA's driver API")
REFUSED(cuMemcpyDtoH_v2, "CUDA's driver API")
REFUSED(cuMemcpyDtoHAsync_v2, "CUDA's driver API")
REFUSED(cuLaunchKernel, "CUDA's driver API")
REFUSED(cuLaunchKernel_ptsz, "CUDA's driver API")
REFUSED(cuLaunchKernelEx, "CUDA's driver API")
REFUSED(cuLaunchCooperativeKernel, "CUDA's driver API")
/* clang-format on */
