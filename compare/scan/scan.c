/*
 * The shape is cut into tiles, which threads take in turn. A tile follows the storage's chunks, so
 * that each is decoded once. One too large for the buffers is halved until its batches fit.
 * For fields that are stored together, the shape that is cut is that of their records.
 */
#include "compare/scan/scan.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/threads.h"

enum {
    TILE_BYTES = 128 << 10,    /* Both sides' tiles stay in a core's L2 cache. */
    MAX_BATCH_BYTES = 2 << 20, /* The most that one side's buffer holds. */
    MIN_ROW = 256,             /* Shorter rows make unchunked storage seek too often. */
    MIN_RECORDS = 2048,        /* A visit has a fixed cost, which fewer values would not repay. */
    BUFFER_ALIGNMENT = 64,
};

enum {
    GOLDEN,
    ACTUAL,
    SIDES
};

/* One pass over the file. With one scan, each of its values counts as a record. */
struct schedule {
    const struct scan *scans; /* The first has a shape; later ones without one take no part. */
    size_t scan_count, member_count;
    const struct shape *shape;
    uint64_t record_bytes; /* In the buffers of the wider side. */
    const struct engine *engine;
    uint64_t tile[MAX_RANK];
    uint64_t tile_count;
    size_t capacity; /* Records in a buffer. */
    bool by_ranges;  /* Every batch must be one range of indices. */
    _Atomic uint64_t next_tile;
    pthread_mutex_t lock; /* For the members below. */
    uint64_t failed_tile;
    enum status status;
    struct error *error;
};

struct side {
    struct field_buffer *members;
    char *buffer;
    struct cursor cursor;
};

struct worker {
    const struct schedule *schedule;
    struct side sides[SIDES];
    int number;
    struct error error;
};

static struct view side_view(const struct scan *scan, int side)
{
    return side == GOLDEN ? scan->golden : scan->actual;
}

static size_t widest_value(const struct scan *scan)
{
    return max_u64(dtypes[scan->golden.field->type].size,
                   scan->actual.field ? dtypes[scan->actual.field->type].size : 0);
}

static uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static void plan_tiles(struct schedule *schedule)
{
    const struct scan *scan = schedule->scans;
    const struct shape *shape = schedule->shape;
    const struct field *golden = scan->golden.field;
    const struct field *actual = scan->actual.field ? scan->actual.field : golden;
    const uint64_t *chunks[] = {golden->chunk, actual->chunk};
    uint64_t size = max_u64(schedule->record_bytes, 1);
    uint64_t stream_run = max_u64(golden->stream_run, actual->stream_run);
    uint64_t wanted = max_u64(TILE_BYTES / size, stream_run / schedule->member_count), values = 1;

    wanted = max_u64(wanted, min_u64(MIN_RECORDS, MAX_BATCH_BYTES / size));
    schedule->by_ranges = scan->in_order || stream_run;
    if (schedule->by_ranges && (chunks[0] || chunks[1]))
        wanted = MAX_BATCH_BYTES / size; /* Fewer batches cut through each chunk. */
    for (int axis = 0; axis < shape->rank; axis++) {
        uint64_t length = 1;

        for (int side = 0; side < 2; side++)
            if (chunks[side] && !schedule->by_ranges)
                length = max_u64(length, chunks[side][axis]);
        if (axis == shape->rank - 1 && schedule->member_count == 1 &&
            (golden->is_complex || actual->is_complex))
            length = max_u64(length, 2);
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
    const struct shape *shape = schedule->shape;

    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        uint64_t length = schedule->tile[axis], across = divide_up(shape->dims[axis], length);

        box->start[axis] = number % across * length;
        box->count[axis] = min_u64(length, shape->dims[axis] - box->start[axis]);
        number /= across;
    }
}

static size_t buffer_size(const struct schedule *schedule, const struct scan *scan, int side)
{
    uint64_t values = scan->shape->count / schedule->shape->count * schedule->capacity;
    uint64_t size = values * dtypes[side_view(scan, side).field->type].size;

    /* Always rounding up keeps the members' buffers from competing for one set of the cache. */
    return (size / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
}

static bool allocate_side(const struct schedule *schedule, int which, struct side *side)
{
    const struct scan *end = schedule->scans + schedule->scan_count;
    size_t size = 0, count = 0;

    for (const struct scan *scan = schedule->scans; scan < end; scan++)
        size += scan->shape ? buffer_size(schedule, scan, which) : 0;
    side->members = calloc(schedule->member_count, sizeof *side->members);
    side->buffer = aligned_alloc(BUFFER_ALIGNMENT, size);
    if (!side->members || !side->buffer)
        return false;

    char *next = side->buffer;
    for (const struct scan *scan = schedule->scans; scan < end; scan++) {
        if (!scan->shape)
            continue;
        side->members[count++] = (struct field_buffer){side_view(scan, which).field, next};
        next += buffer_size(schedule, scan, which);
    }
    return true;
}

static enum status read_side(struct worker *worker, int which, const struct box *box)
{
    const struct schedule *schedule = worker->schedule;
    struct view view = side_view(schedule->scans, which);
    struct side *side = &worker->sides[which];

    if (!view.field)
        return STATUS_OK;
    if (!side->members && !allocate_side(schedule, which, side))
        return NO_MEMORY(&worker->error);
    arena_clear(&side->cursor.contents);
    if (schedule->member_count == 1)
        return view_read_box(view, schedule->shape, box, side->members->values, &side->cursor,
                             &worker->error);

    enum status status = view.source->ops->read_records(
        view.source, side->members, schedule->member_count, box, &side->cursor, &worker->error);
    worker->error.source = view.source;
    return status;
}

static enum status visit_batch(struct worker *worker, const struct box *records)
{
    const struct schedule *schedule = worker->schedule;
    const struct scan *end = schedule->scans + schedule->scan_count;
    struct box box = *records;
    size_t member = 0;

    TRY(read_side(worker, GOLDEN, records));
    TRY(read_side(worker, ACTUAL, records));
    for (const struct scan *scan = schedule->scans; scan < end; member += scan++->shape != NULL) {
        if (!scan->shape || !scan->visit)
            continue;
        box_add_axes(&box, schedule->shape->rank, scan->shape);

        const struct batch batch = {
            .shape = scan->shape,
            .box = &box,
            .count = box_count(scan->shape, &box),
            .golden = worker->sides[GOLDEN].members[member].values,
            .actual = scan->actual.field ? worker->sides[ACTUAL].members[member].values : NULL,
            .worker = worker->number,
        };
        if (!scan->visit(scan->context, &batch))
            return STATUS_STOP;
    }
    return STATUS_OK;
}

/* Cutting the outermost axis keeps ranges; cutting the longest crosses the fewest chunks. */
static int axis_to_halve(const struct schedule *schedule, const struct box *box)
{
    int chosen = 0;

    for (int axis = 1; axis < schedule->shape->rank; axis++)
        if (schedule->by_ranges ? box->count[chosen] == 1 : box->count[axis] > box->count[chosen])
            chosen = axis;
    return chosen;
}

static enum status visit_box(struct worker *worker, const struct box *box)
{
    const struct schedule *schedule = worker->schedule;
    uint64_t count = box_count(schedule->shape, box);
    enum status status = count > schedule->capacity ? STATUS_TOO_BIG : visit_batch(worker, box);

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

static void work(void *context, int number)
{
    struct schedule *schedule = context;
    const struct engine *engine = schedule->engine;
    struct worker worker = {.schedule = schedule, .number = number};
    enum status status = STATUS_OK;
    uint64_t tile = 0;
    struct box box = {0};
    fenv_t callers;

    /* Loading any code built with -ffast-math flushes subnormals to zero, which would hide errors.
     */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    while (status == STATUS_OK && (tile = schedule->next_tile++) < schedule->tile_count) {
        find_tile(schedule, tile, &box);
        status = visit_box(&worker, &box);
        if (number == 0 && engine->progress)
            engine->progress(schedule->scans->golden.field->name,
                             (double)(tile + 1) / (double)schedule->tile_count);
    }
    if (status != STATUS_OK) {
        schedule->next_tile = schedule->tile_count;
        pthread_mutex_lock(&schedule->lock);
        if (status != STATUS_STOP && tile < schedule->failed_tile) {
            schedule->failed_tile = tile;
            schedule->status = status;
            *schedule->error = worker.error;
        }
        pthread_mutex_unlock(&schedule->lock);
    }
    for (struct side *side = worker.sides; side < worker.sides + SIDES; side++) {
        cursor_release(&side->cursor);
        free(side->members);
        free(side->buffer);
    }
    fesetenv(&callers);
}

/* What the scan adds to each record's buffers, or 0 if it cannot share a pass with `first`. */
static uint64_t joint_bytes(const struct scan *first, const struct scan *scan)
{
    const struct shape *records = first->golden.field->records;

    for (int side = 0; side < SIDES; side++) {
        const struct field *lead = side_view(first, side).field;
        const struct field *field = side_view(scan, side).field;

        if (side == ACTUAL && !lead && !field)
            continue;
        if (!lead || !field || !lead->records || field->records != lead->records ||
            !side_view(scan, side).source->ops->read_records ||
            !shape_equal(field->records, records) || !shape_equal(&field->shape, scan->shape))
            return 0;
    }
    if (scan->in_order || scan->shape->count == 0 ||
        scan->shape->count / records->count > MAX_BATCH_BYTES)
        return 0;
    return scan->shape->count / records->count * widest_value(scan);
}

/* Takes the first of `count` scans, and as many of the next as can share its pass. */
static void gather_scans(struct schedule *schedule, size_t count)
{
    const struct scan *scans = schedule->scans;
    uint64_t bytes = joint_bytes(scans, scans);

    schedule->scan_count = schedule->member_count = 1;
    for (; bytes && schedule->scan_count < count; schedule->scan_count++) {
        const struct scan *next = &scans[schedule->scan_count];
        uint64_t more = next->shape ? joint_bytes(scans, next) : 0;

        if (next->shape && (!more || bytes + more > MAX_BATCH_BYTES))
            break;
        bytes += more;
        schedule->member_count += more > 0;
    }
    schedule->shape = schedule->member_count > 1 ? scans->golden.field->records : scans->shape;
    schedule->record_bytes = schedule->member_count > 1 ? bytes : widest_value(scans);
}

static enum status run_schedule(struct schedule *schedule)
{
    plan_tiles(schedule);

    /* Starting a thread costs about as much as a tile, so the best number is a square root. */
    double tiles = (double)schedule->shape->count * (double)schedule->record_bytes / TILE_BYTES;
    uint64_t threads = min_u64((uint64_t)ceil(sqrt(tiles)), schedule->tile_count);

    threads = schedule->scans->in_order ? 1 : min_u64(threads, (uint64_t)schedule->engine->threads);
    threads_run((int)threads, work, schedule);
    return schedule->status;
}

enum status scan_run_all(const struct scan *scans, size_t count, const struct engine *engine,
                         struct error *error)
{
    for (size_t done = 0; done < count;) {
        struct schedule schedule = {.scans = &scans[done],
                                    .engine = engine,
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .failed_tile = UINT64_MAX,
                                    .error = error};

        if (!scans[done].shape || scans[done].shape->count == 0) {
            done++;
            continue;
        }
        gather_scans(&schedule, count - done);
        TRY(run_schedule(&schedule));
        done += schedule.scan_count;
    }
    return STATUS_OK;
}

enum status scan_run(const struct scan *scan, const struct engine *engine, struct error *error)
{
    return scan_run_all(scan, 1, engine, error);
}
