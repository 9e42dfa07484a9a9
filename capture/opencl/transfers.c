/* Copies, fills and maps, and the events that they may wait for. */
#include <stdlib.h>

#include "capture/opencl/opencl.h"

enum {
    CL_MAP_READ = 1 << 0,
    CL_MAP_WRITE = 1 << 1,
    CL_MAP_WRITE_INVALIDATE_REGION = 1 << 2,
};

int clFinish(void *queue);

/* What the host writes here is an upload once it is unmapped. */
struct writable_map {
    const void *handle, *pointer;
    size_t offset, size;
    struct writable_map *next;
};

static struct writable_map *writable_maps;
static _Atomic int unset_user_events;

WRAPPER(void *, clCreateUserEvent, void *context, int *status)
{
    void *event = REAL(clCreateUserEvent)(context, status);

    unset_user_events += event != NULL;
    return event;
}

WRAPPER(int, clSetUserEventStatus, void *event, int value)
{
    int status = REAL(clSetUserEventStatus)(event, value);

    unset_user_events -= status == 0;
    return status;
}

/* We wait for each command, and would wait for ever if it depended on what the host does later. */
bool opencl_enter(const char *name)
{
    bool records = recorder_enter();

    if (records && unset_user_events > 0)
        refuse("%s is called before an event from clCreateUserEvent is set, and cannot be recorded",
               name);
    return records;
}

bool opencl_wait(void *queue)
{
    int status = REAL(clFinish)(queue);

    if (status != 0)
        recorder_fail("OpenCL", status);
    return status == 0;
}

/* One end of a copy: a buffer's handle or the host's memory, and a rectangle in it. */
struct end {
    const void *handle, *host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

#define AT(offset) ((const size_t[]){offset, 0, 0})
#define BYTES(size) ((const size_t[]){size, 1, 1})

static struct place place_of(const struct end *end, const size_t *region)
{
    struct place place =
        end->handle ? opencl_place(end->handle) : (struct place){.host = end->host};

    if (end->handle && !place.buffer)
        refuse("a command is given a buffer that clCreateBuffer did not make");
    place.row_pitch = end->row_pitch ? end->row_pitch : region[0];
    place.slice_pitch = end->slice_pitch ? end->slice_pitch : place.row_pitch * region[1];
    place.offset +=
        end->origin[2] * place.slice_pitch + end->origin[1] * place.row_pitch + end->origin[0];
    return place;
}

static void record_copy(struct end to, struct end from, const size_t *region)
{
    struct place to_place = place_of(&to, region), from_place = place_of(&from, region);

    recorder_copy(&to_place, &from_place, (struct extent){region[0], region[1], region[2]});
}

static int copied(bool records, int status, void *queue, struct end to, struct end from,
                  const size_t *region)
{
    if (records && status == 0 && ((to.handle && !records_launches()) || opencl_wait(queue)))
        record_copy(to, from, region);
    recorder_leave();
    return status;
}

WRAPPER(int, clEnqueueReadBuffer, void *queue, void *handle, uint32_t blocks, size_t offset,
        size_t size, void *to, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    int status = REAL(clEnqueueReadBuffer)(queue, handle, blocks, offset, size, to, EVENTS);

    return copied(records, status, queue, (struct end){NULL, to, AT(0)},
                  (struct end){handle, NULL, AT(offset)}, BYTES(size));
}

WRAPPER(int, clEnqueueWriteBuffer, void *queue, void *handle, uint32_t blocks, size_t offset,
        size_t size, const void *from, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    int status = REAL(clEnqueueWriteBuffer)(queue, handle, blocks, offset, size, from, EVENTS);

    return copied(records, status, queue, (struct end){handle, NULL, AT(offset)},
                  (struct end){NULL, from, AT(0)}, BYTES(size));
}

WRAPPER(int, clEnqueueCopyBuffer, void *queue, void *from, void *to, size_t from_offset,
        size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    int status = REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, EVENTS);

    return copied(records, status, queue, (struct end){to, NULL, AT(to_offset)},
                  (struct end){from, NULL, AT(from_offset)}, BYTES(size));
}

#define RECTANGLE_TRANSFER(name, to, from)                                                         \
    WRAPPER(int, name, void *queue, void *handle, uint32_t blocks, const size_t *origin,           \
            const size_t *host_origin, const size_t *region, size_t row, size_t slice,             \
            size_t host_row, size_t host_slice, void *memory, EVENT_PARAMETERS)                    \
    {                                                                                              \
        struct end device = {handle, NULL, origin, row, slice};                                    \
        struct end host = {NULL, memory, host_origin, host_row, host_slice};                       \
        bool records = opencl_enter(#name);                                                        \
        int status = REAL(name)(queue, handle, blocks, origin, host_origin, region, row, slice,    \
                                host_row, host_slice, memory, EVENTS);                             \
                                                                                                   \
        return copied(records, status, queue, to, from, region);                                   \
    }

RECTANGLE_TRANSFER(clEnqueueReadBufferRect, host, device)
RECTANGLE_TRANSFER(clEnqueueWriteBufferRect, device, host)

WRAPPER(int, clEnqueueCopyBufferRect, void *queue, void *from, void *to, const size_t *from_origin,
        const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice,
        size_t to_row, size_t to_slice, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    int status = REAL(clEnqueueCopyBufferRect)(queue, from, to, from_origin, to_origin, region,
                                               from_row, from_slice, to_row, to_slice, EVENTS);

    return copied(records, status, queue, (struct end){to, NULL, to_origin, to_row, to_slice},
                  (struct end){from, NULL, from_origin, from_row, from_slice}, region);
}

WRAPPER(int, clEnqueueFillBuffer, void *queue, void *handle, const void *pattern,
        size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    int status =
        REAL(clEnqueueFillBuffer)(queue, handle, pattern, pattern_size, offset, size, EVENTS);

    if (records && status == 0 && (!records_launches() || opencl_wait(queue))) {
        struct place to = place_of(&(struct end){handle, NULL, AT(offset)}, BYTES(size));

        recorder_fill(&to, (struct extent){size, 1, 1}, pattern, pattern_size);
    }
    recorder_leave();
    return status;
}

/* The host can read any map whose contents are kept, so each of those is a download. */
WRAPPER(void *, clEnqueueMapBuffer, void *queue, void *handle, uint32_t blocks, uint64_t flags,
        size_t offset, size_t size, EVENT_PARAMETERS, int *status)
{
    bool records = opencl_enter(__func__);
    void *pointer =
        REAL(clEnqueueMapBuffer)(queue, handle, blocks, flags, offset, size, EVENTS, status);

    records = records && pointer && opencl_wait(queue);
    if (records && !(flags & CL_MAP_WRITE_INVALIDATE_REGION))
        record_copy((struct end){NULL, pointer, AT(0)}, (struct end){handle, NULL, AT(offset)},
                    BYTES(size));
    if (records && flags != CL_MAP_READ) {
        struct writable_map *map = needed(malloc(sizeof *map));

        *map = (struct writable_map){handle, pointer, offset, size, writable_maps};
        writable_maps = map;
        place_of(&(struct end){handle, NULL, AT(0)}, BYTES(size)).buffer->writable_maps++;
    }
    recorder_leave();
    return pointer;
}

/* The upload is recorded after the unmapping, when the golden's values can be put in its place. */
WRAPPER(int, clEnqueueUnmapMemObject, void *queue, void *handle, void *pointer, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__);
    struct writable_map **link = &writable_maps;

    while (records && *link && ((*link)->handle != handle || (*link)->pointer != pointer))
        link = &(*link)->next;

    struct writable_map *map = records ? *link : NULL;
    void *written = map ? memcpy(needed(malloc(map->size)), pointer, map->size) : NULL;
    int status = REAL(clEnqueueUnmapMemObject)(queue, handle, pointer, EVENTS);

    if (records && status == 0 && (!records_launches() || opencl_wait(queue)) && map) {
        struct end to = {handle, NULL, AT(map->offset)};

        opencl_place(handle).buffer->writable_maps--;
        record_copy(to, (struct end){NULL, written, AT(0)}, BYTES(map->size));
        *link = map->next;
        free(map);
    }
    free(written);
    recorder_leave();
    return status;
}
