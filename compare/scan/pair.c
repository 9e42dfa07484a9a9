#include "compare/scan/pair.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "compare/scan/survey.h"
#include "compare/simd/span.h"

/* After this many in a row the values are likely wrong, so the rest of a stretch is screened. */
enum {
    MAX_FAILED_SKIMS = 3
};

/* Part of a batch that one judge serves. */
struct stretch {
    const struct pair *pair;
    const struct batch *batch;
    struct judge judge;
    bool by_modulus;
    struct modulus modulus;
    size_t offset, end;
};

/* A cache line each, so that threads do not share one. */
struct worker_tally {
    alignas(64) struct tally tally;
};

struct tally_scan {
    const struct pair *pair;
    const struct engine *engine;
    struct worker_tally *workers;
};

struct mismatch_scan {
    const struct pair *pair;
    const struct engine *engine;
    mismatch_visitor *visit;
    void *context;
};

/* %g drops zeros, so a golden of round numbers hides its precision. The output may show it. */
static bool needs_output_precision(const struct pair *pair)
{
    return pair->shape && rule_widest(&pair->rule).digits > 0 && !pair->scale.printed.keeps_zeros &&
           pair->actual.field->type == DTYPE_DECIMAL;
}

static enum status survey_sides(struct pair *pairs, size_t count, const struct engine *engine,
                                struct view *views, struct field_scale *scales, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct tolerance widest = rule_widest(&pairs[i].rule);

        if (pairs[i].shape && (widest.digits > 0 || (widest.peak > 0 && !pairs[i].has_shared_peak)))
            views[i] = pairs[i].golden;
        scales[i].printed = NO_PRECISION;
    }
    TRY(survey_scales(views, count, engine, scales, error));
    for (size_t i = 0; i < count; i++) {
        pairs[i].scale = scales[i];
        views[i] = needs_output_precision(&pairs[i]) ? pairs[i].actual : (struct view){0};
    }
    TRY(survey_scales(views, count, engine, scales, error));
    for (size_t i = 0; i < count; i++) {
        struct precision *printed = &scales[i].printed;

        if (!views[i].field)
            continue;
        if (pairs[i].golden.field->type != DTYPE_DECIMAL)
            precision_for_binary(printed, pairs[i].scale.peak);
        /* How the output spells a number widens no limit. */
        printed->has_exponent = printed->keeps_zeros = false;
        precision_merge(&pairs[i].scale.printed, printed);
    }
    return STATUS_OK;
}

enum status pairs_survey(struct pair *pairs, size_t count, const struct engine *engine,
                         struct error *error)
{
    struct view *views = calloc(count, sizeof *views);
    struct field_scale *scales = calloc(count, sizeof *scales);
    enum status status = views && scales ? survey_sides(pairs, count, engine, views, scales, error)
                                         : NO_MEMORY(error);

    free(views);
    free(scales);
    return status;
}

enum status pair_survey(struct pair *pair, const struct engine *engine, struct error *error)
{
    return pairs_survey(pair, 1, engine, error);
}

struct scan pair_scan(const struct pair *pair, bool (*visit)(void *, const struct batch *),
                      void *context)
{
    return (struct scan){pair->golden, pair->actual, pair->shape, false, visit, context};
}

uint64_t pair_judge_at(const struct pair *pair, uint64_t index, struct judge *judge)
{
    uint64_t length;

    judge_init(judge, field_leaf_type(pair->golden.field), field_leaf_type(pair->actual.field),
               rule_tolerance_at(&pair->rule, index, &length), pair->rule.strict, &pair->scale);
    return length;
}

void pair_judge_value(const struct pair *pair, const struct judge *judge, const void *golden,
                      const void *actual, struct value_result *result, size_t *item)
{
    *item = 0;
    if (pair->golden.field->type != DTYPE_SEQUENCE) {
        judge_value(judge, golden, actual, result);
        return;
    }

    const struct sequence *expected = golden, *found = actual;
    bool differs =
        expected->count != found->count || !bytes_equal(&expected->outline, &found->outline);

    *result = (struct value_result){.wrong = differs, .measured = !differs};
    for (size_t at = 0; !differs && at < expected->count; at++) {
        struct value_result own;

        judge_value(judge, dtype_at(judge->golden_type, expected->items, at),
                    dtype_at(judge->actual_type, found->items, at), &own);
        if (own.wrong && !result->wrong)
            *item = at;
        result->wrong |= own.wrong;
        result->measured &= own.measured || !own.wrong;
        for (int measure = 0; measure < MEASURE_COUNT; measure++) {
            if (own.keys[measure] > result->keys[measure]) {
                result->keys[measure] = own.keys[measure];
                result->errors[measure] = own.errors[measure];
            }
        }
    }
}

/* Moves to the next stretch before offset `stop`. Returns false at the end. */
static bool next_stretch(struct stretch *stretch, size_t stop)
{
    const struct batch *batch = stretch->batch;
    size_t offset = stretch->end;

    if (offset >= stop)
        return false;

    uint64_t length = pair_judge_at(stretch->pair, batch_index(batch, offset), &stretch->judge);
    stretch->by_modulus = pair_by_modulus(stretch->pair, &stretch->judge, &stretch->modulus);
    if (stretch->by_modulus && tolerance_is_exact(&stretch->modulus.parts.tolerance)) {
        /* The vector loops then only measure: this is the widest bound that they all take. */
        judge_init(&stretch->judge, stretch->judge.golden_type, stretch->judge.actual_type,
                   &(struct tolerance){.abs = SINGLE_RANGE}, stretch->pair->rule.strict,
                   &stretch->pair->scale);
    }
    if (stretch->pair->rule.zone_count) { /* Indices jump between a box's runs. */
        uint64_t run = box_run_length(batch->shape, batch->box);

        length = min_u64(length, run - offset % run);
    }
    stretch->offset = offset;
    stretch->end = offset + min_u64(length, stop - offset);
    return true;
}

static const void *golden_at(const struct stretch *stretch, size_t offset)
{
    return dtype_at(stretch->pair->golden.field->type, stretch->batch->golden, offset);
}

static const void *actual_at(const struct stretch *stretch, size_t offset)
{
    return dtype_at(stretch->pair->actual.field->type, stretch->batch->actual, offset);
}

static void judge_offset(const struct stretch *stretch, size_t offset, struct value_result *result)
{
    size_t part = offset % 2, item;

    if (stretch->by_modulus)
        modulus_judge(&stretch->modulus, golden_at(stretch, offset - part),
                      actual_at(stretch, offset - part), part, result);
    else
        pair_judge_value(stretch->pair, &stretch->judge, golden_at(stretch, offset),
                         actual_at(stretch, offset), result, &item);
}

static struct screener stretch_screener(const struct stretch *stretch, const struct engine *engine)
{
    struct screener screener = screener_for(&stretch->judge, engine->simd);

    if (stretch->pair->golden.field->type == DTYPE_SEQUENCE)
        screener.loops = NULL;
    return screener;
}

/* span_screen for the stretch's values from `offset` on. */
static bool screen(const struct stretch *stretch, struct screener *screener, size_t offset,
                   size_t count, struct span_result *span, uint8_t *wrong)
{
    const void *golden = golden_at(stretch, offset), *actual = actual_at(stretch, offset);
    double share = 0;

    if (!stretch->by_modulus)
        return span_screen(screener, golden, actual, count, span, wrong);
    if (offset % 2 || count % 2 || !stretch->judge.has_simd ||
        !tolerance_is_exact(&stretch->modulus.parts.tolerance) ||
        !span_screen(screener, golden, actual, count, span, wrong) || span->wrong)
        return false;
    if (span->keys[MEASURE_ABS] &&
        !modulus_all_pass(&stretch->modulus, golden, actual, count / 2, &share))
        return false;
    span->keys[MEASURE_SHARE] = judge_share_key(share, false);
    return true;
}

/* Gives the records that the value at `offset` has just set its two sides. */
static void keep_values(const struct stretch *stretch, size_t offset, struct tally *tally)
{
    const struct pair *pair = stretch->pair;
    enum dtype golden = pair->golden.field->type, actual = pair->actual.field->type;
    uint64_t index = batch_index(stretch->batch, offset);

    if (golden >= DTYPE_BINARY_COUNT || actual >= DTYPE_BINARY_COUNT || pair_parts(pair) > 1)
        return;
    for (struct record *record = tally->largest; record < tally->largest + MEASURE_COUNT;
         record++) {
        if (record->index != index)
            continue;
        record->has_values = true;
        memcpy(&record->golden, golden_at(stretch, offset), dtypes[golden].size);
        memcpy(&record->actual, actual_at(stretch, offset), dtypes[actual].size);
    }
}

static void tally_exactly(const struct stretch *stretch, size_t offset, size_t count,
                          struct tally *tally)
{
    const struct batch *batch = stretch->batch;
    uint64_t first = batch_index(batch, offset);
    bool consecutive = batch_index(batch, offset + count - 1) == first + count - 1;

    for (size_t i = 0; i < count; i++) {
        struct value_result result;

        judge_offset(stretch, offset + i, &result);
        if (tally_add(tally, consecutive ? first + i : batch_index(batch, offset + i), &result))
            keep_values(stretch, offset + i, tally);
    }
}

/* Finds the value that has a span's largest `key`, if it can be the field's largest. */
static void locate_record(const struct stretch *stretch, struct screener *screener,
                          enum measure measure, uint64_t key, size_t offset, struct tally *tally)
{
    struct value_result result;
    struct span_result half;

    if (!record_is_beaten(&tally->largest[measure], key, batch_index(stretch->batch, offset)))
        return;
    /* Screening halves of the span narrows it down far faster than the scalar rule would. */
    for (size_t count = SPAN / 2; count >= SIMD_MULTIPLE / 2; count /= 2) {
        if (offset + count >= stretch->end)
            continue;
        if (!screen(stretch, screener, offset, count, &half, NULL))
            break;
        offset += half.keys[measure] < key ? count : 0;
    }
    for (; offset < stretch->end; offset++) {
        judge_offset(stretch, offset, &result);
        if (result.keys[measure] == key) {
            if (tally_rank(tally, batch_index(stretch->batch, offset), &result))
                keep_values(stretch, offset, tally);
            return;
        }
    }
}

/* Whether the span may hold a mismatch whose position the tally keeps. */
static bool needs_positions(const struct tally *tally, const struct span_result *span,
                            uint64_t index)
{
    return tally_wants(tally, index) ||
           (span->unmeasured && (!tally->unmeasured || index < tally->first_unmeasured));
}

/* The largest keys among a stretch's screened spans, and where those spans begin. */
struct leaders {
    uint64_t keys[MEASURE_COUNT];
    size_t offsets[MEASURE_COUNT];
};

static void tally_spans(const struct stretch *stretch, struct screener *screener, size_t offset,
                        size_t end, struct leaders *leaders, struct tally *tally)
{
    for (; offset < end; offset += SPAN) {
        size_t count = min_u64(SPAN, end - offset);
        struct span_result span;

        if (!screen(stretch, screener, offset, count, &span, NULL) ||
            (span.wrong && needs_positions(tally, &span, batch_index(stretch->batch, offset)))) {
            tally_exactly(stretch, offset, count, tally);
            continue;
        }
        tally->mismatches += span.wrong;
        tally->unmeasured += span.unmeasured;
        tally->squares += span.squares;
        for (int measure = 0; measure < MEASURE_COUNT; measure++) {
            if (span.keys[measure] > leaders->keys[measure]) {
                leaders->keys[measure] = span.keys[measure];
                leaders->offsets[measure] = offset;
            }
        }
    }
}

static bool prepare_skim(const struct stretch *stretch, const struct screener *screener,
                         size_t offset, const struct leaders *leaders, const struct tally *tally,
                         struct skim_limits *skim)
{
    uint64_t index = batch_index(stretch->batch, offset), keys[MEASURE_COUNT];

    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct record *record = &tally->largest[measure];

        /* In chunked storage a record may lie further on, and then a tie would beat it. */
        keys[measure] = max_u64(leaders->keys[measure], record->key - (record->index > index));
    }
    return !stretch->by_modulus && skim_prepare(screener, keys, skim);
}

static void tally_stretch(const struct stretch *stretch, const struct engine *engine,
                          struct tally *tally)
{
    struct screener screener = stretch_screener(stretch, engine);
    size_t run = SKIM_BYTES / min_u64(dtypes[stretch->judge.golden_type].size, sizeof(double));
    struct leaders leaders = {0};
    struct skim_limits skim;
    bool can_skim = false;
    int failed_skims = 0;

    for (size_t offset = stretch->offset, count; offset < stretch->end; offset += count) {
        double squares;

        count = min_u64(run, stretch->end - offset);
        count -= count > SKIM_MULTIPLE ? count % SKIM_MULTIPLE : 0;
        if (!can_skim && failed_skims < MAX_FAILED_SKIMS)
            can_skim = prepare_skim(stretch, &screener, offset, &leaders, tally, &skim);
        if (can_skim && count % SKIM_MULTIPLE == 0 &&
            skim_run(&screener, &skim, golden_at(stretch, offset), actual_at(stretch, offset),
                     count, &squares)) {
            tally->squares += squares;
            failed_skims = 0;
            continue;
        }
        tally_spans(stretch, &screener, offset, offset + count, &leaders, tally);
        can_skim = false;
        failed_skims++;
    }
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        locate_record(stretch, &screener, measure, leaders.keys[measure], leaders.offsets[measure],
                      tally);
}

static bool tally_batch(void *context, const struct batch *batch)
{
    const struct tally_scan *scan = context;
    struct tally *tally = &scan->workers[batch->worker].tally;
    struct stretch stretch = {.pair = scan->pair, .batch = batch};

    while (next_stretch(&stretch, batch->count))
        tally_stretch(&stretch, scan->engine, tally);
    tally->compared += batch->count;
    return true;
}

enum status pairs_tally(const struct pair *pairs, size_t count, const struct engine *engine,
                        struct tally *tallies, struct error *error)
{
    size_t threads = (size_t)engine->threads, size = count * threads * sizeof(struct worker_tally);
    struct worker_tally *workers = aligned_alloc(alignof(struct worker_tally), size);
    struct tally_scan *contexts = calloc(count, sizeof *contexts);
    struct scan *scans = calloc(count, sizeof *scans);
    enum status status = workers && contexts && scans ? STATUS_OK : NO_MEMORY(error);

    if (status == STATUS_OK) {
        memset(workers, 0, size);
        for (size_t i = 0; i < count; i++) {
            contexts[i] = (struct tally_scan){&pairs[i], engine, &workers[i * threads]};
            scans[i] = pair_scan(&pairs[i], tally_batch, &contexts[i]);
            tallies[i] = (struct tally){0};
        }
        status = scan_run_all(scans, count, engine, error);
        for (size_t i = 0; i < count * threads; i++)
            tally_merge(&tallies[i / threads], &workers[i].tally);
        for (size_t i = 0; status == STATUS_OK && i < count; i++)
            tallies[i].compared -= pairs[i].shape ? field_padding(pairs[i].golden.field) : 0;
    }
    free(workers);
    free(contexts);
    free(scans);
    return status;
}

enum status pair_tally(const struct pair *pair, const struct engine *engine, struct tally *tally,
                       struct error *error)
{
    return pairs_tally(pair, 1, engine, tally, error);
}

void pair_mark(const struct pair *pair, const struct engine *engine, const struct batch *batch,
               size_t offset, size_t count, uint8_t *wrong)
{
    struct stretch stretch = {.pair = pair, .batch = batch, .end = offset};

    while (next_stretch(&stretch, offset + count)) {
        struct screener screener = stretch_screener(&stretch, engine);

        for (size_t at = stretch.offset; at < stretch.end; at += SPAN) {
            size_t length = min_u64(SPAN, stretch.end - at);
            uint8_t *marks = wrong + (at - offset);
            struct span_result span;

            if (screen(&stretch, &screener, at, length, &span, marks))
                continue;
            for (size_t i = 0; i < length; i++) {
                struct value_result result;

                judge_offset(&stretch, at + i, &result);
                marks[i] = result.wrong;
            }
        }
    }
}

static bool visit_mismatches(void *context, const struct batch *batch)
{
    const struct mismatch_scan *scan = context;
    const struct stretch whole = {.pair = scan->pair, .batch = batch};
    uint8_t wrong[4 * SPAN] = {0};

    for (size_t offset = 0; offset < batch->count; offset += sizeof wrong) {
        size_t count = min_u64(sizeof wrong, batch->count - offset);

        pair_mark(scan->pair, scan->engine, batch, offset, count, wrong);
        for (size_t at = offset; at < offset + count; at++)
            if (wrong[at - offset] && !scan->visit(scan->context, batch_index(batch, at),
                                                   golden_at(&whole, at), actual_at(&whole, at)))
                return false;
    }
    return true;
}

enum status pair_each_mismatch(const struct pair *pair, const struct engine *engine,
                               mismatch_visitor *visit, void *context, struct error *error)
{
    struct mismatch_scan mismatches = {pair, engine, visit, context};
    struct scan scan = pair_scan(pair, visit_mismatches, &mismatches);

    scan.in_order = true;
    return scan_run(&scan, engine, error);
}
