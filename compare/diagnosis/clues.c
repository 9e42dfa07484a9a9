#include "compare/diagnosis/clues.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "compare/diagnosis/map.h"
#include "compare/model/mix.h"
#include "compare/model/value.h"

enum {
    WRONG_SAMPLES = 8192, /* Chosen: eight for each position of the longest tile that is sought. */
    ANY_SAMPLES = 2048,   /* Chosen: tells how common a value is, down to about 1 in 2,000. */
    PIECE = 8192,         /* Values marked at a time. */
    FLOAT_DIGITS = 9,     /* The most that a float32 needs. */
    MIN_SPARED = 3,       /* Chosen: a value hides a fault if it escaped this many expected hits, */
    MIN_EXPOSED = 16      /* and this many sampled goldens are left to tell where it could show. */
};

static const double MIN_HIDING_SHARE = 0.02; /* Chosen: one lane of a wavefront is just less. */

union number {
    long double binary;
    struct decimal decimal;
};

/* One thread's share. */
struct reach {
    struct extent range, box[AXES];
    struct map_counts counts;
};

struct sampler {
    struct samples *samples;
    size_t capacity;
    _Atomic size_t count;
};

struct gathering {
    const struct clues *clues;
    const struct error_map *map;
    struct reach *reaches;
    struct sampler wrong, any;
};

static long double load(enum dtype type, const void *value, double *unit)
{
    if (type == DTYPE_DECIMAL)
        *unit = pow(10, ((const struct decimal *)value)->exponent);
    return load_number(type, value);
}

/* `actual` may be NULL. If not, a complex number's other part lies beside each of the values. */
static struct sample sample_of(const struct clues *clues, uint64_t index, const void *golden,
                               const void *actual)
{
    const struct pair *pair = clues->pair;
    enum dtype actual_type = pair->actual.field->type;
    struct sample sample = {.index = index};
    struct judge judge;
    struct modulus modulus;
    struct value_result result = {0};
    size_t item;

    grid_locate(&clues->grid, index / clues->grid.parts, sample.at);
    pair_judge_at(pair, index, &judge);
    if (actual && pair_by_modulus(pair, &judge, &modulus))
        modulus_judge(&modulus, (const char *)golden - index % 2 * dtypes[judge.golden_type].size,
                      (const char *)actual - index % 2 * dtypes[actual_type].size, index % 2,
                      &result);
    else if (actual)
        pair_judge_value(pair, &judge, golden, actual, &result, &item);
    sample.wrong = result.wrong;
    if (!dtype_is_number(actual_type))
        return sample;
    sample.golden = load(pair->golden.field->type, golden, &sample.golden_unit);
    sample.limit = isfinite(sample.golden) ? (double)judge_limit(&judge, golden) : 0;
    if (actual)
        sample.actual = load(actual_type, actual, &sample.actual_unit);
    if (actual && actual_type < DTYPE_LONG_DOUBLE)
        memcpy(&sample.bits, actual, dtypes[actual_type].size);
    return sample;
}

/* Takes the chosen positions among `count` consecutive ones. With `marks`, only the wrong. */
static void take_samples(const struct clues *clues, struct sampler *sampler,
                         const struct batch *batch, size_t offset, size_t count,
                         const uint8_t *marks)
{
    uint64_t first = batch_index(batch, offset), stride = sampler->samples->stride;

    for (uint64_t stratum = first / stride; stratum * stride < first + count; stratum++) {
        uint64_t index = stratum * stride + (stride > 1 ? mix_bits(stratum) % stride : 0);
        uint64_t at = index - first;

        if (at >= count || (marks && !marks[at]))
            continue;

        size_t slot = sampler->count++;
        if (slot < sampler->capacity)
            sampler->samples->items[slot] = sample_of(
                clues, index, dtype_at(clues->pair->golden.field->type, batch->golden, offset + at),
                dtype_at(clues->pair->actual.field->type, batch->actual, offset + at));
    }
}

static void add_segment(const struct grid *grid, const struct segment *segment,
                        const uint8_t *marks, struct reach *reach)
{
    size_t first = 0, last = segment->count - 1;
    unsigned shift = grid->parts - 1;

    while (first <= last && !marks[first])
        first++;
    if (first > last)
        return;
    while (!marks[last])
        last--;

    uint64_t start = segment->index >> shift;
    uint64_t low = (segment->index + first) >> shift, high = (segment->index + last) >> shift;
    extent_add(&reach->range, low, high);
    extent_add(&reach->box[LAYER], segment->at[LAYER], segment->at[LAYER]);
    extent_add(&reach->box[ROW], segment->at[ROW], segment->at[ROW]);
    extent_add(&reach->box[COLUMN], segment->at[COLUMN] + low - start,
               segment->at[COLUMN] + high - start);
}

static bool gather_batch(void *context, const struct batch *batch)
{
    struct gathering *gathering = context;
    const struct clues *clues = gathering->clues;
    struct reach *reach = &gathering->reaches[batch->worker];
    uint64_t run = box_run_length(batch->shape, batch->box);
    uint8_t marks[PIECE];

    for (size_t offset = 0, count; offset < batch->count; offset += count) {
        struct segment segment = {.offset = offset};

        count = min_u64(PIECE, run - offset % run);
        take_samples(clues, &gathering->any, batch, offset, count, NULL);
        pair_mark(clues->pair, clues->engine, batch, offset, count, marks);
        if (!count_marks(marks, count))
            continue;
        take_samples(clues, &gathering->wrong, batch, offset, count, marks);
        while (grid_next_segment(&clues->grid, batch, offset + count, &segment)) {
            const uint8_t *own = marks + (segment.offset - offset);

            add_segment(&clues->grid, &segment, own, reach);
            map_count(gathering->map, &clues->grid, &segment, own, &reach->counts);
        }
    }
    return true;
}

static bool sampler_init(struct sampler *sampler, struct samples *samples, uint64_t population,
                         size_t wanted)
{
    sampler->samples = samples;
    sampler->capacity = 2 * min_u64(wanted, population); /* Chance varies the count a little. */
    samples->stride = (population + wanted - 1) / wanted;
    samples->items = calloc(sampler->capacity, sizeof *samples->items);
    return samples->items;
}

static int by_index(const void *left, const void *right)
{
    uint64_t first = ((const struct sample *)left)->index;
    uint64_t second = ((const struct sample *)right)->index;

    return (first > second) - (first < second);
}

static void sampler_finish(const struct sampler *sampler)
{
    struct samples *samples = sampler->samples;

    samples->count = min_u64(sampler->count, sampler->capacity);
    qsort(samples->items, samples->count, sizeof *samples->items, by_index);
}

/* Text does not say what type it was printed from, but its digits do. */
static enum dtype guess_native(const struct samples *samples)
{
    bool whole = true, wide = false, negative = false, long_digits = false;

    for (size_t i = 0; i < samples->count; i++) {
        const struct sample *sample = &samples->items[i];

        if (!isfinite(sample->golden) || !isfinite(sample->actual))
            continue;
        whole &= sample->golden_unit <= 1 && sample->golden == truncl(sample->golden) &&
                 sample->actual_unit == 1;
        wide |= fmaxl(fabsl(sample->golden), fabsl(sample->actual)) >= 0x1p32L;
        negative |= sample->golden < 0 || sample->actual < 0;
        long_digits |= sample->golden_unit > 0 &&
                       fabsl(sample->golden) / sample->golden_unit >= pow(10, FLOAT_DIGITS + 1);
    }
    if (!whole)
        return long_digits ? DTYPE_F64 : DTYPE_F32;
    if (negative)
        return wide ? DTYPE_I64 : DTYPE_I32;
    return wide ? DTYPE_U64 : DTYPE_U32;
}

static void find_native(struct clues *clues)
{
    clues->native = clues->pair->actual.field->type;
    if (clues->native != DTYPE_DECIMAL && clues->native != DTYPE_LONG_DOUBLE)
        return;
    clues->native = clues->native == DTYPE_DECIMAL ? guess_native(&clues->wrong) : DTYPE_F64;
    for (size_t i = 0; i < clues->wrong.count; i++)
        store_number(clues->native, clues->wrong.items[i].actual, &clues->wrong.items[i].bits);
}

/* A complex element is one position, whether one of its parts is wrong or both are. */
static double count_elements(const struct clues *clues)
{
    bool seen[2] = {false, false};

    for (size_t i = 0; i < clues->wrong.count; i++)
        seen[clues->wrong.items[i].index % clues->grid.parts] = true;
    return (double)clues->mismatches / (seen[0] && seen[1] ? 2 : 1);
}

static int by_number(const void *left, const void *right)
{
    long double first = *(const long double *)left, second = *(const long double *)right;

    return (first > second) - (first < second);
}

static enum status samples_census(const struct samples *samples, bool of_golden,
                                  struct value_census *census, struct error *error)
{
    long double *values = calloc(samples->count + 1, sizeof *values);
    size_t count = 0;

    *census = (struct value_census){0};
    if (!values)
        return NO_MEMORY(error);
    for (size_t i = 0; i < samples->count; i++) {
        values[count] = of_golden ? samples->items[i].golden : samples->items[i].actual;
        count += isnan(values[count]) == 0;
    }
    qsort(values, count, sizeof *values, by_number);
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
        census->distinct += run == 1;
        if (run > census->commonest_count) {
            census->commonest = values[i];
            census->commonest_count = run;
        }
    }
    free(values);
    return STATUS_OK;
}

static enum status find_exposure(struct clues *clues)
{
    struct value_census all;
    size_t wrong_there = 0;

    clues->exposed = 1;
    TRY(samples_census(&clues->any, true, &all, clues->error));
    TRY(samples_census(&clues->wrong, true, &clues->wrong_goldens, clues->error));
    TRY(samples_census(&clues->wrong, false, &clues->wrong_outputs, clues->error));
    for (size_t i = 0; i < clues->wrong.count; i++)
        wrong_there += clues->wrong.items[i].golden == all.commonest;

    double share = (double)all.commonest_count / (double)max_u64(clues->any.count, 1);
    if (wrong_there == 0 && share * (double)clues->wrong.count >= MIN_SPARED &&
        share >= MIN_HIDING_SHARE && clues->any.count - all.commonest_count >= MIN_EXPOSED) {
        clues->hiding = all.commonest;
        clues->exposed = 1 - share;
    }
    return STATUS_OK;
}

static void reach_merge(struct reach *into, const struct reach *from)
{
    extent_add(&into->range, from->range.low, from->range.high);
    for (int axis = 0; axis < AXES; axis++)
        extent_add(&into->box[axis], from->box[axis].low, from->box[axis].high);
    map_merge(&into->counts, &from->counts);
}

enum status clues_gather(struct clues *clues, struct error_map *map)
{
    size_t threads = (size_t)clues->engine->threads;
    struct reach *reaches = calloc(threads, sizeof *reaches);
    struct gathering gathering = {.clues = clues, .map = map, .reaches = reaches};
    struct scan scan = pair_scan(clues->pair, gather_batch, &gathering);

    if (!reaches ||
        !sampler_init(&gathering.wrong, &clues->wrong, clues->mismatches, WRONG_SAMPLES) ||
        !sampler_init(&gathering.any, &clues->any, clues->pair->shape->count, ANY_SAMPLES)) {
        free(reaches);
        return NO_MEMORY(clues->error);
    }
    clues->grid = grid_of(clues->pair, &clues->launch);
    map_plan(&clues->grid, map);
    for (size_t i = 0; i < threads; i++)
        reaches[i].range = reaches[i].box[LAYER] = reaches[i].box[ROW] = reaches[i].box[COLUMN] =
            NO_EXTENT;

    enum status status = scan_run(&scan, clues->engine, clues->error);
    for (size_t i = 1; i < threads; i++)
        reach_merge(reaches, &reaches[i]);
    clues->range = reaches->range;
    memcpy(clues->box, reaches->box, sizeof clues->box);
    map_finish(&clues->grid, &reaches->counts, map);
    free(reaches);
    sampler_finish(&gathering.wrong);
    sampler_finish(&gathering.any);
    find_native(clues);
    clues->wrong_elements = count_elements(clues);
    if (status == STATUS_OK)
        status = find_exposure(clues);
    return status;
}

void clues_release(struct clues *clues)
{
    free(clues->wrong.items);
    free(clues->any.items);
    cursor_release(&clues->golden_cursor);
    cursor_release(&clues->actual_cursor);
}

static bool read_side(struct clues *clues, bool golden, uint64_t first, size_t count, void *values)
{
    if (clues->status == STATUS_OK)
        clues->status = view_read_range(
            golden ? clues->pair->golden : clues->pair->actual, first, count, values,
            golden ? &clues->golden_cursor : &clues->actual_cursor, clues->error);
    return clues->status == STATUS_OK;
}

bool clues_read(struct clues *clues, uint64_t index, struct sample *sample)
{
    const struct pair *pair = clues->pair;
    size_t parts = pair_parts(pair), part = index % parts;
    union number golden[2], actual[2];

    if (!read_side(clues, true, index - part, parts, golden) ||
        !read_side(clues, false, index - part, parts, actual))
        return false;
    *sample = sample_of(clues, index, dtype_at(pair->golden.field->type, golden, part),
                        dtype_at(pair->actual.field->type, actual, part));
    return true;
}

bool clues_read_golden(struct clues *clues, uint64_t index, struct sample *sample)
{
    union number golden;

    if (!read_side(clues, true, index, 1, &golden))
        return false;
    *sample = sample_of(clues, index, &golden, NULL);
    return true;
}

bool clues_read_goldens(struct clues *clues, uint64_t first, size_t count, double *numbers)
{
    enum dtype type = clues->pair->golden.field->type;
    void *values = calloc(count, dtypes[type].size);

    if (!values)
        clues->status = NO_MEMORY(clues->error);

    bool read = values && read_side(clues, true, first, count, values);
    for (size_t i = 0; read && i < count; i++)
        numbers[i] = (double)value_load(type, dtype_at(type, values, i));
    free(values);
    return read;
}
