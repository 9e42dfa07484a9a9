#include "compare/field_result.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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
    TRY(example_read(pair, index, &worst, error));
    result->failed = true;
    EXPLAIN(result, "\"%s\": %" PRIu64 " of %" PRIu64 " value%s %s %s%s%s", result->name,
            tally->mismatches, tally->compared, PLURAL(tally->compared),
            tally->mismatches == 1 ? "is" : "are", how, tally->mismatches == 1 ? "" : ", the worst",
            worst.place[0] ? " at " : ": ");
    example_append(&worst, result->reason, MESSAGE_SIZE);
    return STATUS_OK;
}

static enum status judge_outliers(const struct pair *pair, const struct engine *engine,
                                  struct field_result *result, struct error *error)
{
    const struct rule *rule = &pair->rule;
    struct zone *zones = calloc(rule->zone_count + 1, sizeof *zones);
    struct pair capped = *pair;
    struct tally beyond;

    if (!zones)
        return NO_MEMORY(error);
    /* A value within its tolerance needs no cap, so the cap joins the other bounds. */
    tolerance_widen(&capped.rule.tolerance, &rule->outliers.cap);
    for (size_t i = 0; i < rule->zone_count; i++) {
        zones[i] = rule->zones[i];
        tolerance_widen(&zones[i].tolerance, &rule->outliers.cap);
    }
    capped.rule.zones = zones;

    enum status status = pair_tally(&capped, engine, &beyond, error);
    if (status == STATUS_OK && beyond.mismatches)
        status = fail_on_values(&capped, &beyond, "beyond the outliers' cap", result, error);
    else
        result->outliers = result->tally.mismatches;
    free(zones);
    return status;
}

static enum status judge_whole(const struct pair *pair, const struct engine *engine,
                               struct field_result *result, struct error *error)
{
    static const char *const meanings[WHOLE_COUNT] = {
        "the total's relative error", "the mean absolute error", "the relative L2 error"};
    const struct whole_bound *bounds = pair->rule.whole;

    if (!bounds[WHOLE_TOTAL].given && !bounds[WHOLE_MEAN].given && !bounds[WHOLE_L2].given)
        return STATUS_OK;
    TRY(whole_measure(pair, engine, result->whole_errors, error));
    for (int kind = 0; kind < WHOLE_COUNT && !result->failed; kind++) {
        if (!bounds[kind].given || result->whole_errors[kind] <= bounds[kind].limit)
            continue;
        result->failed = true;
        EXPLAIN(result, "\"%s\": %s is %g, limit %g (the \"%s\" bound)", result->name,
                meanings[kind], result->whole_errors[kind], bounds[kind].limit, whole_names[kind]);
    }
    return STATUS_OK;
}

enum status field_result_judge(const struct pair *pair, const struct engine *engine,
                               struct field_result *result, struct error *error)
{
    const struct tally *tally = &result->tally;
    uint64_t allowed = rule_outlier_limit(&pair->rule, pair->shape->count);

    *result = (struct field_result){.name = pair->golden.field->name, .pair = pair};
    TRY(pair_tally(pair, engine, &result->tally, error));
    if (tally->mismatches > allowed) {
        TRY(fail_on_values(pair, tally, "wrong", result, error));
        if (allowed)
            EXPLAIN(result, "; %" PRIu64 " may be outliers", allowed);
    } else if (tally->mismatches) {
        TRY(judge_outliers(pair, engine, result, error));
    }
    return judge_whole(pair, engine, result, error);
}
