#include "compare/compare.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compare/match.h"
#include "compare/scan/survey.h"

const char *const verdict_names[3] = {"pass", "fail", "error"};

enum verdict cause_verdict(enum cause cause)
{
    return cause == CAUSE_NONE        ? VERDICT_PASS
           : cause < CAUSE_BAD_GOLDEN ? VERDICT_FAIL
                                      : VERDICT_ERROR;
}

struct job {
    struct source *golden, *actual;
    const struct policy *policy;
    const struct engine *engine;
    const struct observer *observer;
    struct file_result *result;
    struct matches matches;
    long double group_peaks[UINT8_MAX + 1];
    bool has_group_peak[UINT8_MAX + 1];
};

/* Keeps the first reason of the highest verdict. */
static void raise_verdict(struct file_result *result, enum cause cause, const char *path,
                          const char *reason)
{
    enum verdict verdict = cause_verdict(cause);

    if (verdict <= result->verdict)
        return;
    result->verdict = verdict;
    result->cause = cause;
    result->reason[0] = '\0';
    append(result->reason, MESSAGE_SIZE, "%s%s%s", path ? path : "", path ? ": " : "", reason);
}

static enum status finish(struct source *source, struct error *error)
{
    enum status status = source->ops->finish ? source->ops->finish(source, error) : STATUS_OK;

    error->source = source;
    return status;
}

/* A count of zero and an empty array are no evidence that anything was computed. */
static enum status check_has_values(const struct source *source, const struct policy *policy,
                                    struct error *error)
{
    for (size_t i = 0; i < source->field_count; i++) {
        const struct field *field = &source->fields[i];

        /* A link that was picked out by itself says nothing about what it leads to. */
        if (field->shape.count && !field->is_dimension &&
            !(field->is_container && policy->include.count) &&
            (source->field_count == 1 || policy_selects(policy, field->name)))
            return STATUS_OK;
    }
    return BAD_DATA(error, "%s: there is no value to compare%s", source->path,
                    policy->include.count || policy->exclude.count ? " in the selected fields"
                                                                   : "");
}

/* Reads every selected value once: BAD_DATA unless the source is whole and holds a value. */
static enum status check_source(struct source *source, const struct policy *policy,
                                const struct engine *engine, struct error *error)
{
    TRY(check_has_values(source, policy, error));
    for (size_t i = 0; i < source->field_count; i++) {
        const struct view view = {source, &source->fields[i]};

        if (!policy_selects(policy, view.field->name))
            continue;
        TRY(view_check_flaw(view, error));
        TRY(survey_readable(view, engine, error));
    }
    return finish(source, error);
}

void compare_without_output(struct source *golden, const struct error *output_problem,
                            const struct policy *policy, const struct engine *engine,
                            struct file_result *result)
{
    struct error error;

    *result = (struct file_result){0};
    raise_verdict(result, output_problem->cause, NULL, output_problem->message);
    if (policy_check(policy, golden, NULL, &error) != STATUS_OK ||
        check_source(golden, policy, engine, &error) != STATUS_OK)
        raise_verdict(result, error.cause == CAUSE_SETUP ? CAUSE_SETUP : CAUSE_BAD_GOLDEN, NULL,
                      error.message);
}

static uint8_t peak_group(const struct match *match)
{
    if (!match->golden || match->excluded)
        return 0;
    return match->golden->peak_group || !match->actual ? match->golden->peak_group
                                                       : match->actual->peak_group;
}

static enum status survey_group(struct job *job, uint8_t group, struct error *error)
{
    for (size_t i = 0; !job->has_group_peak[group] && i < job->matches.count; i++) {
        const struct match *match = &job->matches.items[i];
        struct field_scale scale;

        if (peak_group(match) != group)
            continue;
        TRY(survey_scale((struct view){job->golden, match->golden}, job->engine, &scale, error));
        job->group_peaks[group] = fmaxl(job->group_peaks[group], scale.peak);
    }
    job->has_group_peak[group] = true;
    return STATUS_OK;
}

static enum status survey(struct job *job, const struct match *match, struct pair *pair,
                          struct error *error)
{
    struct tolerance widest = rule_widest(&pair->rule);
    uint8_t group = widest.peak > 0 ? peak_group(match) : 0;

    if (!group || widest.digits > 0)
        TRY(pair_survey(pair, job->engine, error));
    if (group) {
        TRY(survey_group(job, group, error));
        pair->scale.peak = job->group_peaks[group];
    }
    return STATUS_OK;
}

static enum status record(struct job *job, const struct field_result *field, struct error *error)
{
    struct file_result *result = job->result;

    result->compared += field->tally.compared;
    result->mismatches += field->tally.mismatches - field->outliers;
    result->outliers += field->outliers;
    if (field->pair)
        result->tolerance_used = fmaxl(result->tolerance_used, field_result_tolerance_used(field));
    if (field->failed) {
        result->failed_fields++;
        raise_verdict(result,
                      !field->pair                                ? CAUSE_STRUCTURE
                      : field->tally.mismatches > field->outliers ? CAUSE_VALUES
                                                                  : CAUSE_SUM,
                      job->actual->path, field->reason);
    }
    return job->observer ? job->observer->field(job->observer->context, field, error) : STATUS_OK;
}

/* The output's flaw explains its field better than any wrong value or shape that comes of it. */
static enum status record_with_flaw(struct job *job, const struct match *match,
                                    struct field_result *field, struct error *error)
{
    if (match->actual && match->actual->flaw) {
        field->failed = true;
        snprintf(field->reason, MESSAGE_SIZE, "%s", match->actual->flaw);
        raise_verdict(job->result, CAUSE_MISSING, NULL, field->reason);
    }
    return record(job, field, error);
}

static void advise_if_unpaired(const struct job *job, const struct match *match,
                               char reason[MESSAGE_SIZE])
{
    const char *advice = (match->golden ? job->golden : job->actual)->unpaired_advice;

    if (advice && !(match->golden && match->actual) && job->golden->ops != job->actual->ops)
        append(reason, MESSAGE_SIZE, "; %s", advice);
}

static enum status compare_field(struct job *job, const struct match *match, struct arena *arena,
                                 struct error *error)
{
    struct pair pair = {.golden = {job->golden, match->golden},
                        .actual = {job->actual, match->actual}};
    struct field_result field = {.name = (match->golden ? match->golden : match->actual)->name,
                                 .excluded = match->excluded};
    struct shape_room room;

    if (match->excluded)
        return record(job, &field, error);
    if (match->golden)
        TRY(view_check_flaw(pair.golden, error));

    pair.shape = match_shape(match, job->policy, &room, field.reason);
    advise_if_unpaired(job, match, field.reason);
    if (pair.shape) {
        TRY(policy_rule(job->policy, match->golden, match->actual, arena, &pair.rule, error));
        TRY(survey(job, match, &pair, error));

        enum status status = field_result_judge(&pair, job->engine, &field, error);
        if (status == STATUS_OK)
            return record_with_flaw(job, match, &field, error);
        if (status != STATUS_BAD_DATA || error->source != job->actual)
            return status;
        raise_verdict(job->result, error->cause, NULL, error->message);
        field = (struct field_result){.name = field.name};
        snprintf(field.reason, MESSAGE_SIZE, "%s", error->message);
    }
    /* The golden's values went unread, and a bad golden outranks a bad output. */
    if (match->golden)
        TRY(survey_readable(pair.golden, job->engine, error));
    field.failed = true;
    return record_with_flaw(job, match, &field, error);
}

static enum status compare_fields(struct job *job, struct error *error)
{
    struct source *golden = job->golden, *actual = job->actual;

    TRY(policy_check(job->policy, golden, actual, error));
    if (golden->ops == actual->ops && golden->ops->align)
        TRY(golden->ops->align(golden, actual, error));

    enum status status = match_fields(golden, actual, job->policy, &job->matches, error);
    for (size_t i = 0; status == STATUS_OK && i < job->matches.count; i++) {
        struct arena zones = {0};

        status = compare_field(job, &job->matches.items[i], &zones, error);
        arena_clear(&zones);
    }
    free(job->matches.items);
    return status;
}

static void raise_verdict_for(struct job *job, enum status status, const struct error *error)
{
    bool golden_at_fault = status == STATUS_BAD_DATA && error->source != job->actual;

    if (status != STATUS_OK)
        raise_verdict(job->result,
                      golden_at_fault             ? CAUSE_BAD_GOLDEN
                      : status == STATUS_BAD_DATA ? error->cause
                                                  : CAUSE_SETUP,
                      NULL, error->message);
}

void compare_sources(struct source *golden, struct source *actual, const struct policy *policy,
                     const struct engine *engine, const struct observer *observer,
                     struct file_result *result)
{
    struct job job = {golden, actual, policy, engine, observer, .result = result};
    struct error error = {0};

    *result = (struct file_result){0};
    raise_verdict_for(&job, compare_fields(&job, &error), &error);
    if (result->failed_fields > 1 && result->verdict == VERDICT_FAIL)
        append(result->reason, MESSAGE_SIZE, "; %zu more field%s failed", result->failed_fields - 1,
               PLURAL(result->failed_fields - 1));

    /* A file that changed explains any mismatch better than the mismatch does. */
    enum status status = finish(actual, &error);
    if (status != STATUS_OK && result->verdict == VERDICT_FAIL)
        result->verdict = VERDICT_PASS;
    raise_verdict_for(&job, status, &error);
    raise_verdict_for(&job, finish(golden, &error), &error);
    raise_verdict_for(&job, check_has_values(golden, policy, &error), &error);
    if (result->verdict == VERDICT_PASS && result->compared == 0)
        raise_verdict(result, CAUSE_SETUP, NULL, "no value was compared");
}
