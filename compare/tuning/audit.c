#include "compare/tuning/audit.h"

#include <math.h>
#include <stdlib.h>

#include "compare/compare.h"
#include "compare/model/mix.h"
#include "compare/model/value.h"
#include "compare/scan/survey.h"
#include "compare/tuning/row_numbers.h"

enum {
    PICKS = 255,
    LOWEST_DECADE = -18, /* Below the rounding of a double. */
    STEPS = 127          /* Of 1, 2 and 5 in each decade. */
};

/* A sample of a field. Each slot keeps the value whose index hashes lowest, in any order of
 * reading. */
struct picks {
    const struct field *field;
    uint64_t numbered_width;
    struct pick {
        long double magnitude;
        uint64_t hash, index;
    } slots[PICKS];
};

/* The steps below `low` are missed, and those from `high` on are caught. */
struct search {
    int low, high;
};

struct trial {
    struct source *golden;
    struct faulty_source *faulty;
    struct policy policy;
    const struct engine *engine;
    struct field_audit *audits;
    struct target *targets;
    struct search *searches;
};

static bool pick_values(void *context, const struct batch *batch)
{
    struct picks *picks = context;
    enum dtype type = picks->field->type;
    uint64_t run = box_run_length(batch->shape, batch->box);

    for (size_t start = 0; start < batch->count; start += run) {
        uint64_t index = batch_index(batch, start);

        for (size_t at = start; at < start + run; at++, index++) {
            uint64_t hash = mix_bits(index);
            struct pick *slot = &picks->slots[index % PICKS];

            if ((slot->magnitude > 0 && hash > slot->hash) ||
                is_row_number(picks->numbered_width, index))
                continue;

            long double number = value_load(type, dtype_at(type, batch->golden, at));
            if (isfinite(number) && !field_is_fill(picks->field, number) &&
                (number != 0 || slot->magnitude == 0))
                *slot = (struct pick){fabsl(number), hash, index};
        }
    }
    return true;
}

static int by_falling_magnitude(const void *left, const void *right)
{
    const struct pick *first = left, *second = right;

    if (first->magnitude != second->magnitude)
        return first->magnitude < second->magnitude ? 1 : -1;
    return (first->index < second->index) - (first->index > second->index);
}

static enum status choose_target(const struct trial *trial, size_t position, struct error *error)
{
    const struct field *field = &trial->golden->fields[position];
    struct field_audit *audit = &trial->audits[position];
    struct target *target = &trial->targets[position];
    struct picks picks = {field};
    struct scan scan = {.golden = {trial->golden, field},
                        .shape = &field->shape,
                        .visit = pick_values,
                        .context = &picks};
    struct field_scale scale = {0};
    size_t count = 0;

    if (!field_is_data(field) || !dtype_is_number(field->type) || !field->shape.count ||
        !policy_selects(&trial->policy, field->name))
        return STATUS_OK;
    TRY(row_numbers_find(scan.golden, &picks.numbered_width, error));
    TRY(scan_run(&scan, &(struct engine){trial->engine->simd, .threads = 1}, error));
    if (field->type == DTYPE_DECIMAL)
        TRY(survey_scales(&scan.golden, 1, trial->engine, &scale, error));
    qsort(picks.slots, PICKS, sizeof *picks.slots, by_falling_magnitude);
    for (; count < PICKS && picks.slots[count].magnitude > 0; count++)
        audit->mean += (picks.slots[count].magnitude - audit->mean) / (long double)(count + 1);
    audit->audited = true;
    audit->typical = picks.slots[count / 2].magnitude;
    audit->smallest_growth = audit->smallest_nudge = INFINITY;
    *target =
        (struct target){true, picks.slots[count / 2].index, picks.numbered_width, scale.printed};
    return STATUS_OK;
}

static enum finding_kind finding_of(enum fault fault, const struct field_result *result,
                                    const struct field_audit *audit)
{
    const struct pair *pair = result->pair;
    long double change = result->tally.largest[MEASURE_ABS].error;

    if (result->failed)
        return FAULT_CAUGHT;
    if (change == 0)
        return FAULT_HAD_NO_EFFECT;

    /* A miss is not gross if the change is tiny beside the field's values, or its group's peak. */
    bool negligible = change < audit->mean / 10 ||
                      (pair->golden.field->peak_group && change < pair->scale.peak / 10000);
    return faults[fault].is_gross && !negligible ? FAULT_MISSED_GROSSLY : FAULT_MISSED;
}

static int middle(const struct search *search)
{
    return (search->low + search->high) / 2;
}

static long double step_size(int step)
{
    static const int mantissas[] = {1, 2, 5};
    int decade = LOWEST_DECADE + step / 3;

    return mantissas[step % 3] * powl(10, decade);
}

static enum status observe(void *context, const struct field_result *result, struct error *error)
{
    const struct trial *trial = context;
    enum fault fault = trial->faulty->fault;

    if (result->failed && (fault == FAULT_NONE || !result->pair))
        return TROUBLE(error, "%s: the golden fails its own check: %s", trial->golden->path,
                       result->reason);
    if (!result->pair)
        return STATUS_OK;

    ptrdiff_t position = result->pair->golden.field - trial->golden->fields;
    struct field_audit *audit = &trial->audits[position];
    struct search *search = &trial->searches[position];
    const struct record *largest = result->tally.largest;

    if (fault == FAULT_NONE) {
        rule_format(&result->pair->rule, audit->rule);
    } else if (fault < FAULT_COUNT) {
        audit->findings[fault] = finding_of(fault, result, audit);
    } else if (!result->failed) {
        search->low = middle(search) + 1;
    } else {
        /* The type may have rounded a nudge, so it is measured. */
        if (fault == FAULT_NUDGE && largest[MEASURE_ABS].error > 0)
            audit->smallest_nudge = largest[MEASURE_ABS].error;
        else
            *(fault == FAULT_NUDGE ? &audit->smallest_nudge : &audit->smallest_growth) =
                trial->targets[position].strength;
        search->high = middle(search);
    }
    return STATUS_OK;
}

static enum status try_fault(struct trial *trial, enum fault fault, struct error *error)
{
    struct file_result result;

    trial->faulty->fault = fault;
    compare_sources(trial->golden, &trial->faulty->source, &trial->policy, trial->engine,
                    &(struct observer){observe, trial}, &result);
    return result.verdict == VERDICT_ERROR ? TROUBLE(error, "%s", result.reason) : STATUS_OK;
}

/* Bisects for all fields at once. */
static enum status find_smallest(struct trial *trial, enum fault fault, struct error *error)
{
    size_t count = trial->golden->field_count;

    for (size_t i = 0; i < count; i++)
        trial->searches[i] = (struct search){0, STEPS};
    for (int left = STEPS; left > 0; left /= 2) {
        for (size_t i = 0; i < count; i++) {
            long double typical = trial->audits[i].typical;

            trial->targets[i].strength = step_size(middle(&trial->searches[i]));
            if (fault == FAULT_NUDGE && typical > 0)
                trial->targets[i].strength *= powl(10, floorl(log10l(typical)));
        }
        TRY(try_fault(trial, fault, error));
    }
    return STATUS_OK;
}

static enum status try_all(struct trial *trial, struct error *error)
{
    TRY(faulty_source_open(trial->golden, trial->targets, &trial->faulty, error));
    TRY(try_fault(trial, FAULT_NONE, error));
    for (size_t i = 0; i < trial->golden->field_count; i++)
        TRY(choose_target(trial, i, error));
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++)
        TRY(try_fault(trial, fault, error));
    TRY(find_smallest(trial, FAULT_GROWTH, error));
    return find_smallest(trial, FAULT_NUDGE, error);
}

enum status audit_golden(struct source *golden, const struct policy *policy,
                         const struct engine *engine, struct field_audit *audits,
                         struct error *error)
{
    struct arena arena = {0};
    size_t count = golden->field_count + 1;
    struct trial trial = {.golden = golden,
                          .policy = *policy,
                          .engine = engine,
                          .audits = audits,
                          .targets = arena_alloc(&arena, count * sizeof(struct target)),
                          .searches = arena_alloc(&arena, count * sizeof(struct search))};

    trial.policy.renaming_count = 0; /* The copy has the golden's names. */

    enum status status =
        trial.targets && trial.searches ? try_all(&trial, error) : NO_MEMORY(error);
    source_close((struct source *)trial.faulty);
    arena_clear(&arena);
    return status;
}
