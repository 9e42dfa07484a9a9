#include "compare/field_result.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compare/scan/example.h"
#include "compare/scan/whole.h"

#define EXPLAIN(result, ...) append((result)->reason, MESSAGE_SIZE, __VA_ARGS__)

static bool worst_of(const struct pair *pair, const struct tally *tally, uint64_t *index)
{
    struct tolerance widest = rule_widest(&pair->rule);

    return tally_worst(tally, tolerance_is_exact(&widest), index);
}

bool field_result_worst(const struct field_result *result, uint64_t *index)
{
    return worst_of(result->pair, &result->tally, index);
}

long double field_result_tolerance_used(const struct field_result *result)
{
    const struct whole_bound *bounds = result->pair->rule.whole;
    long double used =
        result->tally.unmeasured ? INFINITY : result->tally.largest[MEASURE_SHARE].error;

    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (bounds[kind].given && result->whole_errors[kind] > 0)
            used = fmaxl(used, result->whole_errors[kind] / bounds[kind].limit);
    return used;
}

static enum status fail_on_values(const struct pair *pair, const struct tally *tally,
                                  const char *how, struct field_result *result, struct error *error)
{
    struct example worst;
    uint64_t index;

    worst_of(pair, tally, &index);
    TRY(example_read(pair, tally, index, &worst, error));
    result->failed = true;
    result->cause = CAUSE_VALUES;
    EXPLAIN(result, "\"%s\": %" PRIu64 " of %" PRIu64 " value%s %s %s%s%s", result->name,
            tally->mismatches, tally->compared, PLURAL(tally->compared),
            tally->mismatches == 1 ? "is" : "are", how, tally->mismatches == 1 ? "" : ", the worst",
            worst.place[0] ? " at " : ": ");
    example_append(&worst, result->reason, MESSAGE_SIZE);
    return STATUS_OK;
}

/* A value within its tolerance needs no cap, so the cap joins the other bounds. */
static enum status widen_to_cap(const struct pair *pair, struct arena *arena, struct pair *capped,
                                struct error *error)
{
    const struct rule *rule = &pair->rule;
    struct zone *zones = arena_alloc(arena, (rule->zone_count + 1) * sizeof *zones);

    if (!zones)
        return NO_MEMORY(error);
    *capped = *pair;
    tolerance_widen(&capped->rule.tolerance, &rule->outliers.cap);
    for (size_t i = 0; i < rule->zone_count; i++) {
        zones[i] = rule->zones[i];
        tolerance_widen(&zones[i].tolerance, &rule->outliers.cap);
    }
    capped->rule.zones = zones;
    return STATUS_OK;
}

static enum status judge_values(const struct pair *pairs, size_t count, const struct engine *engine,
                                struct arena *arena, struct field_result *results,
                                struct error *error)
{
    struct tally *tallies = arena_alloc(arena, count * sizeof *tallies);
    struct pair *capped = arena_alloc(arena, count * sizeof *capped);
    bool has_outliers = false;

    if (!tallies || !capped)
        return NO_MEMORY(error);
    TRY(pairs_tally(pairs, count, engine, tallies, error));
    for (size_t i = 0; i < count; i++) {
        if (!pairs[i].shape)
            continue;

        uint64_t allowed = rule_outlier_limit(&pairs[i].rule, tallies[i].compared);
        results[i] = (struct field_result){
            .name = pairs[i].golden.field->name, .pair = &pairs[i], .tally = tallies[i]};
        if (tallies[i].mismatches > allowed) {
            TRY(fail_on_values(&pairs[i], &tallies[i], "wrong", &results[i], error));
            if (allowed)
                EXPLAIN(&results[i], "; %" PRIu64 " may be outliers", allowed);
        } else if (tallies[i].mismatches) {
            TRY(widen_to_cap(&pairs[i], arena, &capped[i], error));
            has_outliers = true;
        }
    }
    if (!has_outliers)
        return STATUS_OK;
    TRY(pairs_tally(capped, count, engine, tallies, error));
    for (size_t i = 0; i < count; i++) {
        if (tallies[i].mismatches)
            TRY(fail_on_values(&capped[i], &tallies[i], "beyond the outliers' cap", &results[i],
                               error));
        else if (capped[i].shape)
            results[i].outliers = results[i].tally.mismatches;
    }
    return STATUS_OK;
}

static void judge_whole(const struct whole_errors *errors, struct field_result *result)
{
    static const char *const meanings[WHOLE_COUNT] = {
        "the total's relative error", "the mean absolute error", "the relative L2 error"};
    const struct whole_bound *bounds = result->pair->rule.whole;

    memcpy(result->whole_errors, errors->of, sizeof errors->of);
    for (int kind = 0; kind < WHOLE_COUNT && !result->failed; kind++) {
        if (!bounds[kind].given || errors->of[kind] <= bounds[kind].limit)
            continue;
        result->failed = true;
        result->cause = CAUSE_SUM;
        EXPLAIN(result, "\"%s\": %s is %g, limit %g (the \"%s\" bound)", result->name,
                meanings[kind], errors->of[kind], bounds[kind].limit, whole_names[kind]);
    }
}

enum status field_results_judge(const struct pair *pairs, size_t count, const struct engine *engine,
                                struct arena *arena, struct field_result *results,
                                struct error *error)
{
    struct whole_errors *errors = arena_alloc(arena, count * sizeof *errors);

    if (!errors)
        return NO_MEMORY(error);
    TRY(judge_values(pairs, count, engine, arena, results, error));
    TRY(whole_measure(pairs, count, engine, errors, error));
    for (size_t i = 0; i < count; i++)
        if (pairs[i].shape)
            judge_whole(&errors[i], &results[i]);
    return STATUS_OK;
}
