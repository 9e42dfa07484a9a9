/*
 * Streams one field, or two side by side, through reused buffers on several threads. Fill in a
 * struct scan with a `visit` function, and scan_run calls it for each batch of values, in any
 * order.
 *
 * The rest of this folder is visitors: survey.h finds a field's peak, pair.h judges every value
 * into a tally, and whole.h sums. Each merges its threads' parts so that the order does not matter.
 */
#ifndef COMPARE_SCAN_SCAN_H
#define COMPARE_SCAN_SCAN_H

#include "compare/model/source.h"
#include "compare/scan/engine.h"

/* Valid during the visit only. */
struct batch {
    const struct shape *shape;
    const struct box *box;
    size_t count;
    const void *golden, *actual;
    int worker; /* Below the engine's thread count; no two running visits share one. */
};

struct scan {
    struct view golden;
    struct view actual; /* Zeroed to scan one field. */
    const struct shape *shape;
    bool in_order; /* Visit batches on one thread, by rising index. */
    /* Optional. Returns whether to go on. */
    bool (*visit)(void *context, const struct batch *batch);
    void *context;
};

/* Of several failed reads, the first batch's is reported. */
enum status scan_run(const struct scan *scan, const struct engine *engine, struct error *error);

/*
 * Runs the scans whose `shape` is not NULL. Neighbours whose fields are stored together share one
 * pass over the file, unless they are `in_order`, and all end when one of their visits says so.
 */
enum status scan_run_all(const struct scan *scans, size_t count, const struct engine *engine,
                         struct error *error);

static inline uint64_t batch_index(const struct batch *batch, size_t offset)
{
    return box_index(batch->shape, batch->box, offset);
}

#endif
