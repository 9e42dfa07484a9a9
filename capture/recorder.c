#include "capture/recorder.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#include "capture/follow.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned depth;
static bool has_failed, is_exiting, skips_launch;
static _Atomic bool is_launching;
static uint64_t launch_count;

bool recorder_enter(void)
{
    if (depth++ > 0)
        return false;
    pthread_mutex_lock(&lock);
    return settings()->path && !has_failed;
}

/* Other destructors may use the device after ours, and then the end is recorded again. */
void recorder_leave(void)
{
    if (--depth > 0)
        return;
    if (is_exiting && !has_failed && file_is_ours())
        file_append((struct capture_record){RECORD_END}, NULL, 0);
    pthread_mutex_unlock(&lock);
}

/* A simulator that reaches its limit exits in the middle of a launch. That is no normal end. */
__attribute__((destructor)) static void record_end(void)
{
    if (!file_is_ours() || pthread_mutex_trylock(&lock) != 0)
        return;
    is_exiting = true;
    depth++;
    recorder_leave();
}

bool recorder_is_launching(void)
{
    return is_launching;
}

void recorder_fail(const char *api, int code)
{
    char reason[MESSAGE_SIZE];

    snprintf(reason, sizeof reason, "%s error %d", api, code);
    file_append((struct capture_record){RECORD_FAILED}, reason, strlen(reason));
    has_failed = true;
}

static bool keeps_results(void)
{
    return settings()->mode != CAPTURE_FOLLOW;
}

/* Pinned memory that no kernel was given may hold the host's own pointers, so it is left alone. */
static void restore_buffers(void)
{
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
        if ((buffer->memory != MEMORY_PINNED || buffer->last_launch) &&
            (!keeps_results() || buffer_is_shared_with_host(buffer)))
            follow_restore(buffer, 0, buffer->size, keeps_results());
}

static void start_step(struct capture_record step, const void *payload, size_t size)
{
    follow_to_start(&step);
    file_append(step, payload, size);
}

static void end_step(void)
{
    file_append((struct capture_record){RECORD_DONE}, NULL, 0);
}

struct buffer *recorder_allocate(const struct buffer *description, const char *name,
                                 enum initial initial)
{
    struct buffer *buffer = buffer_add(description);

    start_step((struct capture_record){RECORD_ALLOCATE, buffer->number, buffer->address,
                                       buffer->size, buffer->row_size},
               name, strlen(name));
    if (records_launches() && initial == INITIALLY_UNDEFINED)
        buffer_write_to_device(buffer, 0, buffer->size, buffer->contents);
    else if (records_launches() && initial == INITIALLY_SET)
        buffer_scan(buffer, RECORD_WRITTEN);
    follow_to_end();
    end_step();
    return buffer;
}

/* A copy or a fill. We record what it should do, so a runtime that does not shows up later. */
struct transfer {
    const struct place *to, *from;
    struct extent extent;
    const uint8_t *pattern; /* For a fill: a page of it, and then as much again. */
};

static uint64_t start_of_row(const struct place *place, uint64_t row, uint64_t slice)
{
    return place->offset + slice * place->slice_pitch + row * place->row_pitch;
}

static void transfer_run(const struct transfer *transfer, uint64_t to_offset, uint64_t from_offset,
                         uint64_t size)
{
    struct buffer *to = transfer->to->buffer, *from = transfer->from->buffer;

    if (!to) {
        buffer_update(from, RECORD_CHANGED, from_offset,
                      (const uint8_t *)transfer->to->host + to_offset, size);
        buffer_mark_read(from, from_offset, size);
    } else if (from) {
        if (to == from && to_offset == from_offset)
            return;
        buffer_update(to, RECORD_WRITTEN, to_offset, from->contents + from_offset, size);
        if (memchr(from->is_result + from_offset, 1, size))
            memmove(to->is_result + to_offset, from->is_result + from_offset, size);
    } else if (transfer->pattern) {
        buffer_update(to, RECORD_WRITTEN, to_offset,
                      transfer->pattern + from_offset % CAPTURE_PAGE_SIZE, size);
    } else {
        buffer_update(to, RECORD_WRITTEN, to_offset,
                      (const uint8_t *)transfer->from->host + from_offset, size);
    }
}

static void transfer_row(const struct transfer *transfer, uint64_t row, uint64_t slice)
{
    const struct place *places[] = {transfer->to, transfer->from};

    for (uint64_t done = 0, size; done < transfer->extent.width; done += size) {
        uint64_t offsets[2];
        bool is_padding[2] = {false, false};

        size = smaller(transfer->extent.width - done, CAPTURE_PAGE_SIZE);
        for (int end = 0; end < 2; end++) {
            offsets[end] = start_of_row(places[end], row, slice) + done;
            if (places[end]->buffer)
                size = smaller(size,
                               buffer_unpad(places[end]->buffer, &offsets[end], &is_padding[end]));
        }
        if (!is_padding[0] && !is_padding[1])
            transfer_run(transfer, offsets[0], offsets[1], size);
    }
}

static void record_transfer(const struct transfer *transfer)
{
    const struct extent *extent = &transfer->extent;
    const struct buffer *source = transfer->from->buffer;
    const struct place *place = transfer->to->buffer ? transfer->to : transfer->from;
    enum capture_kind kind = !transfer->to->buffer ? RECORD_DOWNLOAD
                             : source              ? RECORD_COPY
                                                   : RECORD_UPLOAD;
    uint64_t start = place->offset;
    uint64_t end = start_of_row(place, extent->rows - 1, extent->slices - 1) + extent->width;
    bool is_padding;

    assert(place->buffer);
    if (extent->width == 0 || extent->rows == 0 || extent->slices == 0)
        return;
    buffer_unpad(place->buffer, &start, &is_padding);
    buffer_unpad(place->buffer, &end, &is_padding);
    start_step((struct capture_record){kind, place->buffer->number, start, end - start,
                                       kind == RECORD_COPY ? source->number : 0},
               NULL, 0);
    for (uint64_t slice = 0; slice < extent->slices; slice++)
        for (uint64_t row = 0; row < extent->rows; row++)
            transfer_row(transfer, row, slice);
    follow_to_end();
    if (kind == RECORD_UPLOAD)
        follow_restore(place->buffer, start, end - start, keeps_results());
    end_step();
}

void recorder_copy(const struct place *to, const struct place *from, struct extent extent)
{
    record_transfer(&(struct transfer){to, from, extent});
}

/* The size of a pattern is a power of two, so it divides a page. */
void recorder_fill(const struct place *to, struct extent extent, const void *pattern, size_t size)
{
    static uint8_t repeated[2 * CAPTURE_PAGE_SIZE];

    for (size_t i = 0; i < smaller(sizeof repeated, extent.width); i++)
        repeated[i] = ((const uint8_t *)pattern)[i & (size - 1)];
    record_transfer(&(struct transfer){to, &(struct place){0}, extent, repeated});
}

/* The host's writes cannot be told from hidden work, so then they are judged as well. */
void recorder_notice(bool has_hidden_work)
{
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) {
        if (has_hidden_work && buffer->memory != MEMORY_CONSTANT)
            buffer_scan(buffer, RECORD_CHANGED);
        else if (buffer_is_shared_with_host(buffer))
            buffer_notice_host_writes(buffer);
    }
}

uint32_t recorder_code(enum capture_language language, const char *text, size_t size)
{
    static uint32_t count;

    if (size > CAPTURE_MAX_PAYLOAD)
        return 0;
    file_append((struct capture_record){RECORD_CODE, language}, text, size);
    return ++count;
}

uint32_t recorder_kernel(uint32_t code, const char *strings, size_t size)
{
    static uint32_t count;

    file_append((struct capture_record){RECORD_KERNEL, code}, strings, size);
    return ++count;
}

struct launch *recorder_new_launch(uint32_t kernel)
{
    static struct launch launch;

    launch.kernel = kernel;
    launch.pointer_count = 0;
    launch.payload.shape = (struct capture_shape){0};
    launch_count++;
    return &launch;
}

void launch_add_pointer(struct launch *launch, size_t argument, size_t position,
                        struct buffer *buffer, uint64_t offset)
{
    bool is_padding;

    if (!records_launches() && buffer_is_shared_with_host(buffer))
        refuse("a kernel is given pinned or managed memory, which the host reads without a copy; "
               "capture this program without --results-only");
    buffer->last_launch = launch_count;
    buffer_unpad(buffer, &offset, &is_padding);
    if (launch->pointer_count < MAX_POINTERS)
        launch->payload.pointers[launch->pointer_count++] = (struct capture_pointer){
            (uint16_t)argument, (uint16_t)position, buffer->number, offset};
}

bool recorder_launch_starts(const struct launch *launch)
{
    struct capture_record step = {RECORD_LAUNCH, launch->kernel};

    follow_to_start(&step);
    restore_buffers();
    skips_launch =
        is_following() && settings()->only_launch && settings()->only_launch != launch_count;
    step.extra = skips_launch;
    file_append(step, &launch->payload,
                sizeof(struct capture_shape) +
                    launch->pointer_count * sizeof(struct capture_pointer));
    is_launching = true;
    return !skips_launch;
}

/* Kernels also write through stored pointers and past their arguments, so we read everything. */
void recorder_launch_ended(void)
{
    is_launching = false;
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
        if (records_launches() && !skips_launch && buffer->memory != MEMORY_CONSTANT &&
            (!buffer->writable_maps || buffer->last_launch == launch_count))
            buffer_scan(buffer, RECORD_CHANGED);
    follow_to_end();
    if (!keeps_results())
        restore_buffers();
    end_step();
}
