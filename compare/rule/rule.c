#include "compare/rule/rule.h"

#include <math.h>

#include "compare/model/shape.h"

const char *const whole_names[WHOLE_COUNT] = {"total", "mean", "l2"};

static const struct bound {
    const char *name;
    enum bound_kind kind;
    size_t offset;
} bounds[] = {
#define LIST_BOUND(name, kind, meaning) {#name, kind, offsetof(struct tolerance, name)},
    EACH_BOUND(LIST_BOUND)};

static double bound_in(const struct tolerance *tolerance, const struct bound *bound)
{
    return *(const double *)((const char *)tolerance + bound->offset);
}

bool tolerance_is_exact(const struct tolerance *tolerance)
{
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (bound_in(tolerance, &bounds[i]) != 0)
            return false;
    return true;
}

const struct tolerance *rule_tolerance_at(const struct rule *rule, uint64_t index, uint64_t *length)
{
    const struct tolerance *tolerance = &rule->tolerance;
    uint64_t last = UINT64_MAX - 1;

    for (size_t i = 0; i < rule->zone_count; i++) {
        const struct zone *zone = &rule->zones[i];

        if (index < zone->first) {
            last = min_u64(last, zone->first - 1);
        } else if (index <= zone->last) {
            tolerance = &zone->tolerance;
            last = min_u64(last, zone->last);
        }
    }
    *length = last - index + 1;
    return tolerance;
}

void tolerance_widen(struct tolerance *widest, const struct tolerance *other)
{
#define WIDEN_BOUND(name, kind, meaning) widest->name = fmax(widest->name, other->name);
    EACH_BOUND(WIDEN_BOUND)
}

struct tolerance rule_widest(const struct rule *rule)
{
    struct tolerance widest = rule->tolerance;

    for (size_t i = 0; i < rule->zone_count; i++)
        tolerance_widen(&widest, &rule->zones[i].tolerance);
    return widest;
}

bool rule_has_whole_bound(const struct rule *rule)
{
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (rule->whole[kind].given)
            return true;
    return false;
}

uint64_t rule_outlier_limit(const struct rule *rule, uint64_t count)
{
    /* The nudge keeps 29% of 100 from rounding down to 28. */
    double by_share = rule->outliers.share * (double)count * (1 + 0x1p-50);

    return (uint64_t)fmax(rule->outliers.count, by_share);
}

static enum status check_number(const char *name, enum bound_kind kind, double value,
                                struct error *error)
{
    if (isfinite(value) && !signbit(value) &&
        (kind == BOUND_AMOUNT || (value == floor(value) && value <= 0x1p53)))
        return STATUS_OK;
    return TROUBLE(error, "%s: expected a %s number that is not negative, found %g", name,
                   kind == BOUND_COUNT ? "whole" : "finite", value);
}

enum status rule_check(const struct rule *rule, struct error *error)
{
    const struct outliers *outliers = &rule->outliers;

    for (const struct bound *bound = bounds; bound < bounds + COUNT_OF(bounds); bound++)
        TRY(check_number(bound->name, bound->kind, bound_in(&rule->tolerance, bound), error));
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        TRY(check_number(whole_names[kind], BOUND_AMOUNT, rule->whole[kind].limit, error));
    TRY(check_number("outliers", BOUND_COUNT, outliers->count, error));
    TRY(check_number("cap_abs", BOUND_AMOUNT, outliers->cap.abs, error));
    TRY(check_number("cap_rel", BOUND_AMOUNT, outliers->cap.rel, error));
    if ((outliers->count > 0 || outliers->share > 0) && tolerance_is_exact(&outliers->cap))
        return TROUBLE(error,
                       "outliers need a hard cap: cap_abs or cap_rel (--cap-abs, --cap-rel)");
    return STATUS_OK;
}

static void append_tolerance(const struct tolerance *tolerance, char text[RULE_TEXT_SIZE])
{
    struct tolerance alone = *tolerance;
    const char *separator = "";

    alone.atol = alone.rtol = 0; /* These two make one bound, which comes last. */
    for (const struct bound *bound = bounds; bound < bounds + COUNT_OF(bounds); bound++) {
        if (bound_in(&alone, bound) > 0) {
            append(text, RULE_TEXT_SIZE, "%s%s %g", separator, bound->name,
                   bound_in(&alone, bound));
            separator = " or ";
        }
    }
    if (tolerance->atol > 0 || tolerance->rtol > 0)
        append(text, RULE_TEXT_SIZE, "%satol %g + rtol %g", separator, tolerance->atol,
               tolerance->rtol);
    if (tolerance_is_exact(tolerance))
        append(text, RULE_TEXT_SIZE, "exact");
}

void rule_format(const struct rule *rule, char text[RULE_TEXT_SIZE])
{
    text[0] = '\0';
    append_tolerance(&rule->tolerance, text);
    if (rule->zone_count)
        append(text, RULE_TEXT_SIZE, ", but other bounds in %zu index range%s", rule->zone_count,
               PLURAL(rule->zone_count));
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (rule->whole[kind].given)
            append(text, RULE_TEXT_SIZE, "; %s %g", whole_names[kind], rule->whole[kind].limit);
    if (rule->outliers.count > 0 || rule->outliers.share > 0) {
        bool by_count = rule->outliers.count > 0;

        append(text, RULE_TEXT_SIZE, "; outliers %g%s within ",
               by_count ? rule->outliers.count : 100 * rule->outliers.share, by_count ? "" : "%");
        append_tolerance(&rule->outliers.cap, text);
    }
    append(text, RULE_TEXT_SIZE, "%s%s%s", rule->strict.fail_on_nan ? "; no NaN" : "",
           rule->strict.signed_zeros ? "; signed zeros" : "",
           rule->strict.nan_payloads ? "; NaN payloads" : "");
}
