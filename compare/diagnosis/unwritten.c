/* One constant where results should be. */
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#include "compare/diagnosis/patterns.h"
#include "compare/model/value.h"

enum {
    MIN_REGION = 4,         /* Chosen: fewer equal neighbours arise by chance. */
    WRONG_PER_WRITTEN = 32, /* Chosen: as in nearly_all, one value in a warp may be an exception. */
    MIN_STRETCH = 8,        /* Chosen: one 32-byte memory sector of float32. */
    POISON_RATIO = 100,     /* Chosen: a poison word is at least this far from a result. */
    STRETCHES_TRIED = 48,   /* Chosen: each takes several single reads. All but one must hold. */
};

/* Counts the outputs that are not the constant, in the range and the box around the wrong values.
 */
struct search {
    const struct clues *clues;
    long double constant;
    _Atomic uint64_t in_range, in_box;
};

static const struct sample *find_constant(const struct clues *clues, struct finding *finding)
{
    const struct sample *middle = &clues->wrong.items[clues->wrong.count / 2];
    long double ratio = fabsl(middle->actual / middle->golden);

    /* One number in place of another like it is a wrong result, not the lack of one. */
    if (clues->wrong_goldens.distinct == 1 && ratio > 1.0L / POISON_RATIO && ratio < POISON_RATIO)
        return NULL;
    finding->fitting = 0;
    samples_foreach (sample, clues->wrong)
        finding->fitting += sample->actual == middle->actual;
    return nearly_all(finding) ? middle : NULL;
}

static void say_constant(const struct clues *clues, const struct sample *constant,
                         struct finding *finding)
{
    enum dtype type = clues->pair->actual.field->type;
    char text[VALUE_TEXT_SIZE];

    value_format_number(type, constant->actual, text);
    SAY(finding, "%s", text);
    if (constant->actual != 0 && type < DTYPE_BINARY_COUNT)
        SAY(finding, " (0x%0*" PRIX64 ")", 2 * (int)dtypes[type].size, constant->bits);
}

static bool is_blank(const struct clues *clues, uint64_t written)
{
    return written <= clues->mismatches / WRONG_PER_WRITTEN;
}

static bool is_all(enum dtype type, const void *values, size_t count, long double constant)
{
    return type < DTYPE_BINARY_COUNT && value_load(type, values) == constant &&
           memcmp(values, dtype_at(type, values, 1), (count - 1) * dtypes[type].size) == 0;
}

static bool count_written(void *context, const struct batch *batch)
{
    struct search *search = context;
    const struct clues *clues = search->clues;
    enum dtype type = clues->pair->actual.field->type;
    unsigned shift = clues->grid.parts - 1;
    struct segment segment = {0};
    uint64_t in_range = 0, in_box = 0;

    if (is_all(type, batch->golden, batch->count, search->constant))
        return true;
    while (grid_next_segment(&clues->grid, batch, batch->count, &segment)) {
        uint64_t start = segment.index >> shift;
        bool crosses_box = extent_contains(clues->box[LAYER], segment.at[LAYER]) &&
                           extent_contains(clues->box[ROW], segment.at[ROW]);

        if (!crosses_box &&
            (start > clues->range.high || start + segment.count <= clues->range.low))
            continue;
        for (size_t i = 0; i < segment.count; i++) {
            uint64_t element = (segment.index + i) >> shift;
            const void *value = dtype_at(type, batch->golden, segment.offset + i);

            if (value_load(type, value) == search->constant)
                continue;
            in_range += extent_contains(clues->range, element);
            in_box += crosses_box &&
                      extent_contains(clues->box[COLUMN], segment.at[COLUMN] + element - start);
        }
    }
    search->in_range += in_range;
    search->in_box += in_box;
    return is_blank(clues, search->in_range) || is_blank(clues, search->in_box);
}

/* Whether the output is the constant from the last wrong value to the end, as far as is seen. */
static bool reaches_end(struct clues *clues, long double constant)
{
    struct sample last;

    samples_foreach (sample, clues->any)
        if (sample->index / clues->grid.parts > clues->range.high && sample->actual != constant)
            return false;
    return clues_read(clues, clues->pair->shape->count - 1, &last) && last.actual == constant;
}

static void say_range(const struct clues *clues, bool is_tail, struct finding *finding)
{
    struct extent range = clues->range;
    double percent = 100 * (double)(clues->grid.count - range.low) / (double)clues->grid.count;

    if (!is_tail)
        SAY(finding, ": elements %" PRIu64 " to %" PRIu64 " were never written", range.low,
            range.high);
    else if (range.low == 0)
        SAY(finding, ": nothing was ever written");
    else if (percent < 1)
        SAY(finding, ": from element %" PRIu64 " to the end, nothing was written", range.low);
    else
        SAY(finding, ": from element %" PRIu64 " on, the last %.3g%% was never written", range.low,
            percent);
}

bool find_unwritten(struct clues *clues, struct finding *finding)
{
    const struct sample *constant = find_constant(clues, finding);
    uint64_t parts = clues->grid.parts;

    if (!constant)
        return false;

    /* A loop that ends one element early leaves a tail too short to be a region otherwise. */
    bool is_zeroed_end = constant->actual == 0 && clues->grid.count > A_FEW &&
                         clues->range.low + clues->mismatches >= clues->grid.count;
    if (clues->mismatches < MIN_REGION && !is_zeroed_end)
        return false;

    /* Where the golden is the constant too, an unwritten value is not wrong. */
    struct search search = {clues, constant->actual,
                            extent_length(clues->range) * parts - clues->mismatches,
                            box_size(clues) * parts - clues->mismatches};
    if (!is_blank(clues, search.in_range) && !is_blank(clues, search.in_box)) {
        struct scan scan = {.golden = clues->pair->actual,
                            .shape = clues->pair->shape,
                            .visit = count_written,
                            .context = &search};

        search.in_range = search.in_box = 0;
        clues->status = scan_run(&scan, clues->engine, clues->error);
    }
    say_constant(clues, constant, finding);
    if (is_blank(clues, search.in_range)) {
        say_range(clues, reaches_end(clues, constant->actual), finding);
        return true;
    }
    SAY(finding, ": the box of ");
    say_box(clues, finding);
    SAY(finding, " was never written");
    return is_blank(clues, search.in_box);
}

static bool is_in_stretch(struct clues *clues, uint64_t index)
{
    uint64_t after = 1, before = 0;
    struct sample next;

    while (after < MIN_STRETCH && index + after < clues->pair->shape->count &&
           clues_read(clues, index + after, &next) && next.wrong)
        after++;
    while (after + before < MIN_STRETCH && before < index &&
           clues_read(clues, index - before - 1, &next) && next.wrong)
        before++;
    return after + before == MIN_STRETCH;
}

bool find_unwritten_stretches(struct clues *clues, struct finding *finding)
{
    const struct sample *constant = find_constant(clues, finding);
    int loose = 0;

    if (!constant)
        return false;
    for (size_t i = 0; i < STRETCHES_TRIED; i++) {
        const struct sample *sample = &clues->wrong.items[i * clues->wrong.count / STRETCHES_TRIED];

        if (sample->actual == constant->actual && !is_in_stretch(clues, sample->index) &&
            ++loose > 1)
            return false;
    }
    say_constant(clues, constant, finding);
    SAY(finding,
        ": several stretches between elements %" PRIu64 " and %" PRIu64 " were never written",
        clues->range.low, clues->range.high);
    return true;
}
