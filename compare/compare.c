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

/* Bounds the memory for a group's tallies and results, at about 4 KiB for each field. */
enum {
    MAX_FIELDS_AT_ONCE = 2048
};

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

/* One field, or several that are stored together. Each array has `count` entries. */
struct group {
    const struct match *matches;
    size_t count;
    struct pair *pairs; /* Without a shape if there are no values to compare. */
    struct field_result *results;
    struct arena arena;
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

/* A count of zero, an empty array and a link are no evidence that anything was computed. */
static enum status check_has_values(const struct source *source, const struct policy *policy,
                                    struct error *error)
{
    for (size_t i = 0; i < source->field_count; i++) {
        const struct field *field = &source->fields[i];

        if (field->shape.count && !field->is_dimension && !field->is_container &&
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

    struct view *views = calloc(source->field_count + 1, sizeof *views);
    enum status status = views ? STATUS_OK : NO_MEMORY(error);
    size_t count = 0;

    for (size_t i = 0; status == STATUS_OK && i < source->field_count; i++) {
        if (!policy_selects(policy, source->fields[i].name))
            continue;
        views[count] = (struct view){source, &source->fields[i]};
        status = view_check_flaw(views[count++], error);
    }
    for (size_t done = 0; status == STATUS_OK && done < count; done += MAX_FIELDS_AT_ONCE)
        status = survey_all_readable(views + done, min_u64(count - done, MAX_FIELDS_AT_ONCE),
                                     engine, error);
    free(views);
    TRY(status);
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

static enum status find_shared_peak(struct job *job, uint8_t number, struct arena *arena,
                                    struct error *error)
{
    if (job->has_group_peak[number])
        return STATUS_OK;

    size_t count = job->matches.count;
    struct view *views = arena_alloc(arena, count * sizeof *views);
    struct field_scale *scales = arena_alloc(arena, count * sizeof *scales);

    if (!views || !scales)
        return NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (peak_group(&job->matches.items[i]) == number)
            views[i] = (struct view){job->golden, job->matches.items[i].golden};
    TRY(survey_scales(views, count, job->engine, scales, error));
    for (size_t i = 0; i < count; i++)
        job->group_peaks[number] = fmaxl(job->group_peaks[number], scales[i].peak);
    job->has_group_peak[number] = true;
    return STATUS_OK;
}

static enum status judge_pairs(struct job *job, struct group *group, struct error *error)
{
    TRY(pairs_survey(group->pairs, group->count, job->engine, error));
    for (size_t i = 0; i < group->count; i++) {
        uint8_t number = peak_group(&group->matches[i]);

        if (!group->pairs[i].has_shared_peak)
            continue;
        TRY(find_shared_peak(job, number, &group->arena, error));
        group->pairs[i].scale.peak = job->group_peaks[number];
    }
    return field_results_judge(group->pairs, group->count, job->engine, &group->arena,
                               group->results, error);
}

static void fail_field(struct field_result *field, enum cause cause, const char *reason)
{
    field->failed = true;
    field->cause = cause;
    snprintf(field->reason, MESSAGE_SIZE, "%s", reason);
}

static enum status record(struct job *job, const struct match *match, struct field_result *field,
                          struct error *error)
{
    struct file_result *result = job->result;
    const char *flaw = match->actual && !match->excluded ? match->actual->flaw : NULL;

    /* The output's flaw explains its field better than any wrong value or shape that comes of it.
     */
    if (flaw)
        fail_field(field, match->actual->flaw_cause ? match->actual->flaw_cause : CAUSE_MISSING,
                   flaw);
    result->compared += field->tally.compared;
    result->mismatches += field->tally.mismatches - field->outliers;
    result->outliers += field->outliers;
    result->unjudged_fields--;
    if (field->pair)
        result->tolerance_used = fmaxl(result->tolerance_used, field_result_tolerance_used(field));
    if (field->failed) {
        result->failed_fields++;
        raise_verdict(result, field->cause, flaw ? NULL : job->actual->path, field->reason);
    }

    enum status status =
        job->observer ? job->observer->field(job->observer->context, field, error) : STATUS_OK;
    return status == STATUS_STOP && result->verdict == VERDICT_PASS ? STATUS_OK : status;
}

static void advise_if_unpaired(const struct job *job, const struct match *match,
                               char reason[MESSAGE_SIZE])
{
    const char *advice = (match->golden ? job->golden : job->actual)->unpaired_advice;

    if (advice && !(match->golden && match->actual) && job->golden->ops != job->actual->ops)
        append(reason, MESSAGE_SIZE, "; %s", advice);
}

/* Gives field `at` of the group a pair to judge, or else its result. */
static enum status pair_up(struct job *job, struct group *group, size_t at, struct error *error)
{
    const struct match *match = &group->matches[at];
    struct field_result *field = &group->results[at];
    struct pair *pair = &group->pairs[at];
    struct shape_room *room = arena_alloc(&group->arena, sizeof *room);

    if (!room)
        return NO_MEMORY(error);
    field->name = (match->golden ? match->golden : match->actual)->name;
    field->excluded = match->excluded;
    if (match->excluded)
        return STATUS_OK;
    pair->golden = (struct view){job->golden, match->golden};
    pair->actual = (struct view){job->actual, match->actual};
    if (match->golden)
        TRY(view_check_flaw(pair->golden, error));
    pair->shape = match_shape(match, job->policy, room, field->reason);
    if (!pair->shape) {
        field->failed = true;
        field->cause = CAUSE_STRUCTURE;
        advise_if_unpaired(job, match, field->reason);
        return STATUS_OK;
    }
    TRY(policy_rule(job->policy, match->golden, match->actual, &group->arena, &pair->rule, error));
    pair->has_shared_peak = peak_group(match) && rule_widest(&pair->rule).peak > 0;
    return STATUS_OK;
}

/* Fields that are read together fail together if the output cannot be read. */
static void fail_unreadable(struct job *job, struct group *group, const struct error *error)
{
    for (size_t i = 0; i < group->count; i++) {
        if (!group->pairs[i].shape)
            continue;
        group->pairs[i].shape = NULL;
        group->results[i] = (struct field_result){.name = group->results[i].name};
        fail_field(&group->results[i], error->cause, error->message);
    }
    if (!group->matches->actual || !group->matches->actual->flaw)
        raise_verdict(job->result, error->cause, NULL, error->message);
}

static enum status compare_group(struct job *job, struct group *group, struct error *error)
{
    struct view *unread = arena_alloc(&group->arena, group->count * sizeof *unread);

    group->pairs = arena_alloc(&group->arena, group->count * sizeof *group->pairs);
    group->results = arena_alloc(&group->arena, group->count * sizeof *group->results);
    if (!unread || !group->pairs || !group->results)
        return NO_MEMORY(error);
    for (size_t i = 0; i < group->count; i++)
        TRY(pair_up(job, group, i, error));

    enum status status = judge_pairs(job, group, error);
    if (status == STATUS_BAD_DATA && error->source == job->actual)
        fail_unreadable(job, group, error);
    else
        TRY(status);

    /* A bad golden outranks a bad output, so its values are read even if nothing matches them. */
    for (size_t i = 0; i < group->count; i++)
        if (!group->pairs[i].shape)
            unread[i] = group->pairs[i].golden;
    TRY(survey_all_readable(unread, group->count, job->engine, error));
    for (size_t i = 0; i < group->count; i++)
        TRY(record(job, &group->matches[i], &group->results[i], error));
    return STATUS_OK;
}

/* A flawed field may not be readable, and must not take its neighbours with it. */
static const struct shape *records_of(const struct match *match)
{
    return match->golden && !(match->actual && match->actual->flaw) ? match->golden->records : NULL;
}

static size_t group_length(const struct match *matches, size_t most)
{
    size_t count = 1;

    while (count < most && records_of(matches) &&
           records_of(&matches[count]) == records_of(matches))
        count++;
    return count;
}

static enum status compare_fields(struct job *job, struct error *error)
{
    struct source *golden = job->golden, *actual = job->actual;
    struct matches *matches = &job->matches;

    TRY(policy_check(job->policy, golden, actual, error));
    if (golden->ops == actual->ops && golden->ops->align)
        TRY(golden->ops->align(golden, actual, error));

    enum status status = match_fields(golden, actual, job->policy, matches, error);
    if (status == STATUS_OK)
        status = matches_check_shape(matches, job->policy, error);
    job->result->unjudged_fields = matches->count;
    for (size_t done = 0; status == STATUS_OK && done < matches->count;) {
        struct group group = {.matches = &matches->items[done]};

        group.count =
            group_length(group.matches, min_u64(matches->count - done, MAX_FIELDS_AT_ONCE));
        status = compare_group(job, &group, error);
        arena_clear(&group.arena);
        done += group.count;
    }
    free(matches->items);
    return status == STATUS_STOP ? STATUS_OK : status;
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

static enum status review(struct job *job, const struct source_ops *ops, struct error *error)
{
    if (!ops->review || job->result->verdict == VERDICT_ERROR)
        return STATUS_OK;

    enum status status =
        ops->review(job->golden, job->actual, job->policy, job->engine, job->result, error);
    error->source = job->actual;
    return status;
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

    raise_verdict_for(&job, review(&job, golden->ops, &error), &error);
    if (actual->ops != golden->ops)
        raise_verdict_for(&job, review(&job, actual->ops, &error), &error);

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
