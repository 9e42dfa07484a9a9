#include "compare/rule/rule.h"

#include <math.h>

#include "base/status.h"
#include "compare/model/shape.h"

const char *const whole_names[WHOLE_COUNT] = {"total", "mean", "l2"};

bool tolerance_is_exact(const struct tolerance *tolerance)
{
    return tolerance->abs == 0 && tolerance->rel == 0 && tolerance->peak == 0 &&
           tolerance->ulp == 0 && tolerance->digits == 0 && tolerance->atol == 0 &&
           tolerance->rtol == 0;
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
    widest->abs = fmax(widest->abs, other->abs);
    widest->rel = fmax(widest->rel, other->rel);
    widest->peak = fmax(widest->peak, other->peak);
    widest->ulp = fmax(widest->ulp, other->ulp);
    widest->digits = fmax(widest->digits, other->digits);
    widest->atol = fmax(widest->atol, other->atol);
    widest->rtol = fmax(widest->rtol, other->rtol);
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

static void append_tolerance(const struct tolerance *tolerance, char text[RULE_TEXT_SIZE])
{
    const struct {
        const char *name;
        double value;
    } bounds[] = {{"abs", tolerance->abs},
                  {"rel", tolerance->rel},
                  {"peak", tolerance->peak},
                  {"ulp", tolerance->ulp},
                  {"digits", tolerance->digits}};
    const char *separator = "";

    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (bounds[i].value > 0) {
            append(text, RULE_TEXT_SIZE, "%s%s %g", separator, bounds[i].name, bounds[i].value);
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
