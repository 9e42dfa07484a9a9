#include "compare/scan/survey.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "compare/model/value.h"
#include "compare/simd/simd.h"

struct findings {
    struct field_scale scale;
    struct census census;
};

struct survey {
    const struct field *field;
    const struct simd *simd;
    void (*examine)(const struct survey *survey, const void *numbers, size_t count,
                    struct findings *findings);
    struct findings findings;
    pthread_mutex_t lock; /* For the findings. */
};

#define NO_FINDINGS                                                                                \
    ((struct findings){.scale.printed = NO_PRECISION,                                              \
                       .census = {.min = INFINITY, .max = -INFINITY}})

static void examine_scale(const struct survey *survey, const void *numbers, size_t count,
                          struct findings *findings)
{
    enum dtype type = field_leaf_type(survey->field);
    struct field_scale *scale = &findings->scale;
    size_t at = 0;

    if (type < DTYPE_BINARY_COUNT && survey->simd->types[type]) {
        size_t whole = count - count % SIMD_MULTIPLE;
        long double peak = survey->simd->types[type]->peak(numbers, whole);

        if (!field_is_fill(survey->field, peak) && !field_is_fill(survey->field, -peak)) {
            scale->peak = fmaxl(scale->peak, peak);
            at = whole;
        }
    }
    for (; at < count; at++) {
        const void *number = dtype_at(type, numbers, at);
        long double value = value_load(type, number), magnitude = fabsl(value);

        if (magnitude > scale->peak && isfinite(value) && !field_is_fill(survey->field, value) &&
            !(type == DTYPE_DECIMAL && ((const struct decimal *)number)->is_index))
            scale->peak = magnitude;
        if (type == DTYPE_DECIMAL)
            precision_add(&scale->printed, number);
    }
}

static void examine_census(const struct survey *survey, const void *numbers, size_t count,
                           struct findings *findings)
{
    enum dtype type = field_leaf_type(survey->field);
    struct census *census = &findings->census;

    for (size_t at = 0; at < count; at++) {
        long double number = load_number(type, dtype_at(type, numbers, at));

        if (!isfinite(number)) {
            ++*(isnan(number) ? &census->nan : &census->infinite);
            continue;
        }
        census->finite++;
        census->zero += number == 0;
        census->min = number < census->min ? number : census->min;
        census->max = number > census->max ? number : census->max;
    }
}

static void merge(struct findings *into, const struct findings *from)
{
    into->scale.peak = fmaxl(into->scale.peak, from->scale.peak);
    precision_merge(&into->scale.printed, &from->scale.printed);
    into->census.finite += from->census.finite;
    into->census.nan += from->census.nan;
    into->census.infinite += from->census.infinite;
    into->census.zero += from->census.zero;
    into->census.min = fminl(into->census.min, from->census.min);
    into->census.max = fmaxl(into->census.max, from->census.max);
}

static bool visit(void *context, const struct batch *batch)
{
    struct survey *survey = context;
    struct findings findings = NO_FINDINGS;

    if (!dtype_is_number(field_leaf_type(survey->field)))
        return true;
    if (survey->field->type == DTYPE_SEQUENCE) {
        const struct sequence *sequences = batch->golden;

        for (size_t at = 0; at < batch->count; at++)
            survey->examine(survey, sequences[at].items, sequences[at].count, &findings);
    } else {
        survey->examine(survey, batch->golden, batch->count, &findings);
    }
    pthread_mutex_lock(&survey->lock);
    merge(&survey->findings, &findings);
    pthread_mutex_unlock(&survey->lock);
    return true;
}

static struct scan scan_of(struct view view, struct survey *survey)
{
    return (struct scan){.golden = view,
                         .shape = view.field ? &view.field->shape : NULL,
                         .visit = survey ? visit : NULL,
                         .context = survey};
}

enum status survey_scales(const struct view *views, size_t count, const struct engine *engine,
                          struct field_scale *scales, struct error *error)
{
    struct survey *surveys = calloc(count + 1, sizeof *surveys);
    struct scan *scans = calloc(count + 1, sizeof *scans);
    enum status status = surveys && scans ? STATUS_OK : NO_MEMORY(error);

    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        surveys[i] = (struct survey){views[i].field, engine->simd, examine_scale, NO_FINDINGS,
                                     PTHREAD_MUTEX_INITIALIZER};
        scans[i] = scan_of(views[i], scales ? &surveys[i] : NULL);
    }
    if (status == STATUS_OK)
        status = scan_run_all(scans, count, engine, error);
    for (size_t i = 0; status == STATUS_OK && scales && i < count; i++)
        if (views[i].field)
            scales[i] = surveys[i].findings.scale;
    free(surveys);
    free(scans);
    return status;
}

enum status survey_census(struct view view, const struct engine *engine, struct census *census,
                          struct error *error)
{
    struct survey survey = {view.field, engine->simd, examine_census, NO_FINDINGS,
                            PTHREAD_MUTEX_INITIALIZER};
    struct scan scan = scan_of(view, &survey);

    TRY(view_check_flaw(view, error));
    TRY(scan_run(&scan, engine, error));
    *census = survey.findings.census;
    return STATUS_OK;
}

enum status survey_all_readable(const struct view *views, size_t count, const struct engine *engine,
                                struct error *error)
{
    return survey_scales(views, count, engine, NULL, error);
}

enum status survey_readable(struct view view, const struct engine *engine, struct error *error)
{
    return survey_all_readable(&view, 1, engine, error);
}
