/*
 * The shape is cut into tiles, which threads take in turn. A tile follows the storage's chunks, so
 * that each is decoded once. One too large for the buffers is halved until its batches fit.
 */
#include "compare/scan/scan.h"

#include <fenv.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    TILE_BYTES = 128 << 10,    /* Both sides' tiles stay in a core's L2 cache. */
    MAX_BATCH_BYTES = 2 << 20, /* The most that one side's buffer holds. */
    MIN_ROW = 256,             /* Shorter rows make unchunked storage seek too often. */
    BUFFER_ALIGNMENT = 64,
};

struct schedule {
    const struct scan *scan;
    const struct engine *engine;
    uint64_t tile[MAX_RANK];
    uint64_t tile_count;
    size_t capacity; /* Values in a buffer. */
    bool by_ranges;  /* Every batch must be one range of indices. */
    _Atomic uint64_t next_tile;
    uint64_t failed_tile;
    enum status status;
    struct error *error;
};

struct side {
    struct view view;
    struct cursor cursor;
    void *values;
};

struct worker {
    const struct schedule *schedule;
    struct side golden, actual;
    int number;
    struct error error;
};

static uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static void plan_tiles(struct schedule *schedule)
{
    const struct scan *scan = schedule->scan;
    const struct shape *shape = scan->shape;
    const struct field *golden = scan->golden.field;
    const struct field *actual = scan->actual.field ? scan->actual.field : golden;
    const uint64_t *chunks[] = {golden->chunk, actual->chunk};
    size_t size = max_u64(dtypes[golden->type].size, dtypes[actual->type].size);
    uint64_t stream_run = max_u64(golden->stream_run, actual->stream_run);
    uint64_t wanted = max_u64(TILE_BYTES / size, stream_run), values = 1;

    schedule->by_ranges = scan->in_order || stream_run;
    if (schedule->by_ranges && (chunks[0] || chunks[1]))
        wanted = MAX_BATCH_BYTES / size; /* Fewer batches cut through each chunk. */
    for (int axis = 0; axis < shape->rank; axis++) {
        uint64_t length = 1;

        for (int side = 0; side < 2; side++)
            if (chunks[side] && !schedule->by_ranges)
                length = max_u64(length, chunks[side][axis]);
        if (axis == shape->rank - 1 && !chunks[0] != !chunks[1])
            length *= divide_up(MIN_ROW, length);
        schedule->tile[axis] = min_u64(length, shape->dims[axis]);
        values *= schedule->tile[axis];
    }

    schedule->tile_count = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        uint64_t length = schedule->tile[axis];
        uint64_t grown = min_u64(length * max_u64(1, wanted / values), shape->dims[axis]);

        values = values / length * grown;
        schedule->tile[axis] = grown;
        schedule->tile_count *= divide_up(shape->dims[axis], grown);
    }
    schedule->capacity = min_u64(values, MAX_BATCH_BYTES / size);
}

static void find_tile(const struct schedule *schedule, uint64_t number, struct box *box)
{
    const struct shape *shape = schedule->scan->shape;

    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        uint64_t length = schedule->tile[axis], across = divide_up(shape->dims[axis], length);

        box->start[axis] = number % across * length;
        box->count[axis] = min_u64(length, shape->dims[axis] - box->start[axis]);
        number /= across;
    }
}

static enum status read_side(struct worker *worker, struct side *side, const struct box *box)
{
    if (!side->view.field)
        return STATUS_OK;
    if (!side->values) {
        size_t size = worker->schedule->capacity * dtypes[side->view.field->type].size;

        side->values =
            aligned_alloc(BUFFER_ALIGNMENT, divide_up(size, BUFFER_ALIGNMENT) * BUFFER_ALIGNMENT);
        if (!side->values)
            return NO_MEMORY(&worker->error);
    }
    arena_clear(&side->cursor.contents);
    return view_read_box(side->view, worker->schedule->scan->shape, box, side->values,
                         &side->cursor, &worker->error);
}

static enum status visit_batch(struct worker *worker, const struct box *box, size_t count)
{
    const struct scan *scan = worker->schedule->scan;

    TRY(read_side(worker, &worker->golden, box));
    TRY(read_side(worker, &worker->actual, box));

    struct batch batch = {scan->shape,           box,           count, worker->golden.values,
                          worker->actual.values, worker->number};
    return !scan->visit || scan->visit(scan->context, &batch) ? STATUS_OK : STATUS_STOP;
}

/* Cutting the outermost axis keeps ranges; cutting the longest crosses the fewest chunks. */
static int axis_to_halve(const struct schedule *schedule, const struct box *box)
{
    int chosen = 0;

    for (int axis = 1; axis < schedule->scan->shape->rank; axis++)
        if (schedule->by_ranges ? box->count[chosen] == 1 : box->count[axis] > box->count[chosen])
            chosen = axis;
    return chosen;
}

static enum status visit_box(struct worker *worker, const struct box *box)
{
    const struct schedule *schedule = worker->schedule;
    uint64_t count = box_count(schedule->scan->shape, box);
    enum status status =
        count > schedule->capacity ? STATUS_TOO_BIG : visit_batch(worker, box, count);

    if (status != STATUS_TOO_BIG)
        return status;
    if (count == 1) /* One value is over the reader's limit, as its message says. */
        return STATUS_BAD_DATA;

    int axis = axis_to_halve(schedule, box);
    struct box half = *box;
    half.count[axis] /= 2;
    TRY(visit_box(worker, &half));
    half.start[axis] += half.count[axis];
    half.count[axis] = box->count[axis] - half.count[axis];
    return visit_box(worker, &half);
}

static void work(struct schedule *schedule, int number)
{
    const struct scan *scan = schedule->scan;
    const struct engine *engine = schedule->engine;
    struct worker worker = {schedule, {.view = scan->golden}, {.view = scan->actual}, number, {0}};
    enum status status = STATUS_OK;
    uint64_t tile = 0;
    struct box box = {0};
    fenv_t callers;

    /* A program linked with -ffast-math flushes subnormals to zero, which would hide errors. */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    while (status == STATUS_OK && (tile = schedule->next_tile++) < schedule->tile_count) {
        find_tile(schedule, tile, &box);
        status = visit_box(&worker, &box);
        if (number == 0 && engine->progress)
            engine->progress(engine->progress_context, scan->golden.field->name,
                             (double)(tile + 1) / (double)schedule->tile_count);
    }
    if (status != STATUS_OK) {
        schedule->next_tile = schedule->tile_count;
#pragma omp critical(scan_failure)
        if (status != STATUS_STOP && tile < schedule->failed_tile) {
            schedule->failed_tile = tile;
            schedule->status = status;
            *schedule->error = worker.error;
        }
    }
    cursor_release(&worker.golden.cursor);
    cursor_release(&worker.actual.cursor);
    free(worker.golden.values);
    free(worker.actual.values);
    fesetenv(&callers);
}

enum status scan_run(const struct scan *scan, const struct engine *engine, struct error *error)
{
    struct schedule schedule = {scan, engine, .failed_tile = UINT64_MAX, .error = error};

    if (scan->shape->count == 0)
        return STATUS_OK;
    plan_tiles(&schedule);

    int threads = scan->in_order ? 1 : (int)min_u64((uint64_t)engine->threads, schedule.tile_count);
    if (threads == 1) {
        work(&schedule, 0);
    } else {
#pragma omp parallel num_threads(threads)
        work(&schedule, omp_get_thread_num());
    }
    return schedule.status;
}
