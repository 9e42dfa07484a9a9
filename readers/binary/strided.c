/* The box is halved until its bytes fit a window and have no wide gaps. Each window is one read. */
#include "readers/binary/strided.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_BYTES = 64 << 10,
    MAX_GAP_BYTES = 2048, /* Copying this much costs about as much as another system call. */
    LONG_ROW = 16,
};

struct job {
    const struct strided_array *array;
    const struct strided_part *parts;
    size_t part_count;
    uint64_t item_offset, item_bytes; /* From the first part's start to the last one's end. */
    uint64_t counts[MAX_RANK];        /* Of the piece of the box that is in hand. */
    uint64_t steps[MAX_RANK];         /* How many items apart neighbours are in `values`. */
    char *window;
};

static void copy_row(char *to, size_t to_step, const char *from, size_t from_step, size_t count,
                     size_t size)
{
    for (; count > 0; count--, to += to_step, from += from_step) {
        if (size == 4) /* A constant size compiles to one move. */
            memcpy(to, from, 4);
        else if (size == 8)
            memcpy(to, from, 8);
        else if (size == 2)
            memcpy(to, from, 2);
        else
            memcpy(to, from, size);
    }
}

/* Walks the axes from `axis` on, apart from `inner`, along which it copies rows. */
static void scatter(const struct job *job, int axis, int inner, const char *from, uint64_t position)
{
    const uint64_t *strides = job->array->strides;

    while (axis < job->array->rank && (axis == inner || job->counts[axis] == 1))
        axis++;
    if (axis < job->array->rank) {
        for (uint64_t at = 0; at < job->counts[axis]; at++)
            scatter(job, axis + 1, inner, from + at * strides[axis],
                    position + at * job->steps[axis]);
        return;
    }
    for (const struct strided_part *part = job->parts; part < job->parts + job->part_count; part++)
        copy_row(part->values + position * part->size, job->steps[inner] * part->size,
                 from + (part->offset - job->item_offset), strides[inner], job->counts[inner],
                 part->size);
}

static int choose_inner_axis(const struct job *job)
{
    int inner = job->array->rank - 1;

    for (int axis = inner; axis >= 0 && job->counts[inner] < LONG_ROW; axis--)
        if (job->counts[axis] > job->counts[inner])
            inner = axis;
    return inner;
}

static enum status read_piece(struct job *job, uint64_t offset, uint64_t position,
                              struct error *error)
{
    const uint64_t *strides = job->array->strides;
    uint64_t span = job->item_bytes;
    int widest = -1;

    for (int axis = 0; axis < job->array->rank; axis++) {
        span += (job->counts[axis] - 1) * strides[axis];
        if (job->counts[axis] > 1 && strides[axis] > (widest < 0 ? 0 : strides[widest]))
            widest = axis;
    }

    uint64_t count = widest < 0 ? 1 : job->counts[widest],
             stride = widest < 0 ? 0 : strides[widest];
    if (count == 1 ||
        (span <= WINDOW_BYTES && stride <= span - (count - 1) * stride + MAX_GAP_BYTES)) {
        TRY(input_read(job->array->input, offset, job->window, span, error));
        scatter(job, 0, choose_inner_axis(job), job->window, position);
        return STATUS_OK;
    }

    uint64_t half = job->counts[widest] = count / 2;
    TRY(read_piece(job, offset, position, error));
    job->counts[widest] = count - half;
    TRY(read_piece(job, offset + half * stride, position + half * job->steps[widest], error));
    job->counts[widest] = count;
    return STATUS_OK;
}

enum status strided_read(const struct strided_array *array, const struct box *box,
                         const struct strided_part *parts, size_t part_count, struct error *error)
{
    struct job job = {array, parts, part_count, .item_offset = UINT64_MAX};
    uint64_t item_end = 0, start = 0, step = 1;

    for (size_t i = 0; i < part_count; i++) {
        job.item_offset = min_u64(job.item_offset, parts[i].offset);
        item_end = max_u64(item_end, parts[i].offset + parts[i].size);
    }
    job.item_bytes = item_end - job.item_offset;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        start += box->start[axis] * array->strides[axis];
        job.counts[axis] = box->count[axis];
        job.steps[axis] = step;
        step *= box->count[axis];
    }
    job.window = malloc(max_u64(WINDOW_BYTES, job.item_bytes));

    enum status status =
        job.window ? read_piece(&job, job.item_offset + start, 0, error) : NO_MEMORY(error);
    free(job.window);
    return status;
}
