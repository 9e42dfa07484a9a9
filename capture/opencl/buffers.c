/* Buffers and sub-buffers, from their creation to their release. */
#include <stdlib.h>

#include "base/map.h"
#include "capture/opencl/opencl.h"

enum {
    CL_MEM_READ_ONLY = 1 << 2,
    CL_MEM_HOST_LIMITS = 7 << 7, /* WRITE_ONLY, READ_ONLY and NO_ACCESS. */
    CL_CONTEXT_DEVICES = 0x1081,
    MAX_DEVICES = 256,
};

int clGetContextInfo(void *context, uint32_t key, size_t room, void *value, size_t *size);
void *clCreateCommandQueue(void *context, void *device, uint64_t properties, int *status);
int clEnqueueReadBuffer(void *queue, void *handle, uint32_t blocks, size_t offset, size_t size,
                        void *to, EVENT_PARAMETERS);
int clEnqueueWriteBuffer(void *queue, void *handle, uint32_t blocks, size_t offset, size_t size,
                         const void *from, EVENT_PARAMETERS);
int clFinish(void *queue);

struct object {
    void *handle;
    struct place place;
    struct object *parent; /* A sub-buffer holds one reference to it. */
    unsigned references;
};

static struct map objects, own_queues;

static const void **slot(struct map *map, const void *key)
{
    return needed(map_slot(map, &key, sizeof key));
}

struct place opencl_place(const void *handle)
{
    const struct object *object = *slot(&objects, handle);

    return object ? object->place : (struct place){0};
}

/* Ours keeps the context alive, so no later one has the same handle. */
static void *own_queue(void *context)
{
    const void **queue = slot(&own_queues, context);
    void *devices[MAX_DEVICES];
    int status = 0;

    if (!*queue)
        status = REAL(clGetContextInfo)(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    if (!*queue && status == 0)
        *queue = REAL(clCreateCommandQueue)(context, devices[0], 0, &status);
    if (status != 0)
        refuse("OpenCL error %d while making a queue to read buffers with", status);
    return (void *)*queue;
}

static int read_buffer(const struct buffer *buffer, uint64_t offset, size_t size, void *to)
{
    return REAL(clEnqueueReadBuffer)(own_queue(buffer->owner), buffer->handle, true, offset, size,
                                     to, 0, NULL, NULL);
}

static int write_buffer(const struct buffer *buffer, uint64_t offset, size_t size, const void *from)
{
    void *queue = own_queue(buffer->owner);
    int status =
        REAL(clEnqueueWriteBuffer)(queue, buffer->handle, true, offset, size, from, 0, NULL, NULL);

    return status ? status : REAL(clFinish)(queue);
}

static const struct device opencl_memory = {read_buffer, write_buffer};

static void add_object(void *handle, struct place place, struct object *parent)
{
    struct object *object = needed(malloc(sizeof *object));

    *object = (struct object){handle, place, parent, 1};
    *slot(&objects, handle) = object;
    if (parent)
        parent->references++;
}

/* We must read and write what the host has promised not to. */
static uint64_t without_host_limits(bool records, uint64_t flags)
{
    return records && records_launches() ? flags & ~(uint64_t)CL_MEM_HOST_LIMITS : flags;
}

static void *created(bool records, void *handle, void *context, size_t size, const void *contents)
{
    if (records && handle) {
        struct buffer description = {&opencl_memory, MEMORY_DEVICE, handle, context, 0, size};
        struct place place = {recorder_allocate(
            &description, "", contents ? INITIALLY_UPLOADED : INITIALLY_UNDEFINED)};

        add_object(handle, place, NULL);
        if (contents)
            recorder_copy(&place, &(struct place){.host = contents}, (struct extent){size, 1, 1});
    }
    recorder_leave();
    return handle;
}

WRAPPER(void *, clCreateBuffer, void *context, uint64_t flags, size_t size, void *contents,
        int *status)
{
    bool records = recorder_enter();
    void *handle =
        REAL(clCreateBuffer)(context, without_host_limits(records, flags), size, contents, status);

    return created(records, handle, context, size, contents);
}

WRAPPER(void *, clCreateBufferWithProperties, void *context, const void *properties, uint64_t flags,
        size_t size, void *contents, int *status)
{
    bool records = recorder_enter();
    void *handle = REAL(clCreateBufferWithProperties)(
        context, properties, without_host_limits(records, flags), size, contents, status);

    return created(records, handle, context, size, contents);
}

/* `region` is an origin and a size. */
WRAPPER(void *, clCreateSubBuffer, void *whole, uint64_t flags, uint32_t kind, const size_t *region,
        int *status)
{
    bool records = recorder_enter();
    void *handle = REAL(clCreateSubBuffer)(whole, flags, kind, region, status);
    struct object *parent = records && handle ? (struct object *)*slot(&objects, whole) : NULL;

    if (parent)
        add_object(handle, (struct place){parent->place.buffer, region[0]}, parent);
    recorder_leave();
    return handle;
}

/* Oclgrind holds a queued command's buffers through these same calls, and that does not count. */
#define IS_PROGRAMS_CALL()                                                                         \
    (recorder_enter() && !loader_is_inside(__func__, __builtin_return_address(0)))

WRAPPER(int, clRetainMemObject, void *handle)
{
    struct object *object = IS_PROGRAMS_CALL() ? (struct object *)*slot(&objects, handle) : NULL;

    if (object)
        object->references++;
    recorder_leave();
    return REAL(clRetainMemObject)(handle);
}

static void release(struct object *object)
{
    if (!object || --object->references > 0)
        return;
    if (object->parent)
        release(object->parent);
    else
        buffer_remove(object->place.buffer);
    *slot(&objects, object->handle) = NULL;
    free(object);
}

WRAPPER(int, clReleaseMemObject, void *handle)
{
    if (IS_PROGRAMS_CALL())
        release((struct object *)*slot(&objects, handle));

    int status = REAL(clReleaseMemObject)(handle);
    recorder_leave();
    return status;
}

/* An image that kernels only read leaves nothing to judge. */
#define IMAGE_CREATOR(name, arguments, ...)                                                        \
    WRAPPER(void *, name, __VA_ARGS__)                                                             \
    {                                                                                              \
        if (recorder_enter() && !(flags & CL_MEM_READ_ONLY))                                       \
            refuse("%s makes an image that kernels may write, which cannot be recorded", #name);   \
                                                                                                   \
        void *image = REAL(name) arguments;                                                        \
        recorder_leave();                                                                          \
        return image;                                                                              \
    }

IMAGE_CREATOR(clCreateImage, (context, flags, format, layout, contents, status), void *context,
              uint64_t flags, void *format, void *layout, void *contents, int *status)
IMAGE_CREATOR(clCreateImageWithProperties,
              (context, properties, flags, format, layout, contents, status), void *context,
              void *properties, uint64_t flags, void *format, void *layout, void *contents,
              int *status)
IMAGE_CREATOR(clCreateImage2D, (context, flags, format, width, height, pitch, contents, status),
              void *context, uint64_t flags, void *format, size_t width, size_t height,
              size_t pitch, void *contents, int *status)
IMAGE_CREATOR(clCreateImage3D,
              (context, flags, format, width, height, depth, pitch, slice, contents, status),
              void *context, uint64_t flags, void *format, size_t width, size_t height,
              size_t depth, size_t pitch, size_t slice, void *contents, int *status)

/* clang-format off */
REFUSED(clSVMAlloc, "shared virtual memory")
REFUSED(clSetKernelArgSVMPointer, "shared virtual memory")
REFUSED(clEnqueueNativeKernel, "native kernels")
REFUSED(clEnqueueReadImage, "copies from images")
REFUSED(clEnqueueAcquireGLObjects, "OpenGL's memory")
/* clang-format on */
