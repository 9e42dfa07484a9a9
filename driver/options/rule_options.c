/* The settings of a tolerance: the same names as flags, in --field, and in a manifest. */
#include "driver/options/request.h"

#include <string.h>
#include <strings.h>

#include "driver/options/spelling.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static SETTER(to_bound)
{
    ((struct rule_options *)target)->has_tolerance = true;
    return to_amount(target, slot, text, error);
}

static SETTER(to_steps)
{
    ((struct rule_options *)target)->has_tolerance = true;
    return parse_whole(text, slot, error);
}

static SETTER(to_preset)
{
    ((struct rule_options *)target)->has_tolerance = *(bool *)slot = true;
    if (strcasecmp(text, "torch") != 0 && strcasecmp(text, "pytorch") != 0)
        return TROUBLE(error, "expected \"torch\", found \"%s\"", text);
    return STATUS_OK;
}

static SETTER(to_whole_bound)
{
    struct whole_bound *bound = slot;

    bound->given = true;
    return to_amount(target, &bound->limit, text, error);
}

static SETTER(to_outliers)
{
    struct outliers *outliers = slot;
    size_t length = strcspn(text, "%");

    ((struct rule_options *)target)->has_outliers = true;
    outliers->count = outliers->share = 0;
    if (!text[length] && parse_whole(text, &outliers->count, error) == STATUS_OK)
        return STATUS_OK;
    if (!text[length] || text[length + 1] ||
        to_amount(target, &outliers->share, permanent_printf("%.*s", (int)length, text), error) !=
            STATUS_OK ||
        outliers->share >= 100)
        return TROUBLE(
            error, "expected a count such as 3, or a share under 100%% such as 0.1%%, found \"%s\"",
            text);
    outliers->share /= 100;
    return STATUS_OK;
}

#define IN_RULE(member) offsetof(struct rule_options, rule.member)

#define BOUND_SETTING(name, kind, meaning)                                                         \
    {#name, (kind) == BOUND_COUNT ? "N" : "X", meaning,                                            \
     (kind) == BOUND_COUNT ? to_steps : to_bound, IN_RULE(tolerance.name)},

const struct setting rule_settings[] = {
    EACH_BOUND(BOUND_SETTING) /* Each ends with a comma. */
    {"preset", "torch", "PyTorch's atol and rtol for each type", to_preset,
     offsetof(struct rule_options, torch_defaults)},
    {"total", "X", "besides: the field's sum is within X, relatively", to_whole_bound,
     IN_RULE(whole[WHOLE_TOTAL])},
    {"mean", "X", "besides: the mean of d is at most X", to_whole_bound,
     IN_RULE(whole[WHOLE_MEAN])},
    {"l2", "X", "besides: the relative L2 error is at most X", to_whole_bound,
     IN_RULE(whole[WHOLE_L2])},
    {"outliers", "N|P%", "let this many values of a field miss, within a cap", to_outliers,
     IN_RULE(outliers)},
    {"cap_abs", "X", "the outliers' cap: d <= X", to_amount, IN_RULE(outliers.cap.abs)},
    {"cap_rel", "X", "the outliers' cap: d <= X * |golden|", to_amount, IN_RULE(outliers.cap.rel)},
    {"fail_on_nan", NULL, "NaN fails even against NaN", to_switch, IN_RULE(strict.fail_on_nan)},
    {"signed_zeros", NULL, "+0 differs from -0", to_switch, IN_RULE(strict.signed_zeros)},
    {"nan_payloads", NULL, "NaNs must have the same sign and payload", to_switch,
     IN_RULE(strict.nan_payloads)},
    {0},
};

/* "7", "0-9" or "10-". */
static enum status parse_range(const char *text, struct override *override, struct error *error)
{
    size_t length = strcspn(text, "-");
    const char *second = text[length] ? text + length + 1 : text;
    double first, last = 0x1p62;

    if (parse_whole(permanent_printf("%.*s", (int)length, text), &first, error) != STATUS_OK ||
        (second[0] && parse_whole(second, &last, error) != STATUS_OK) || last < first)
        return TROUBLE(error, "range: expected indices such as 7, 0-9 or 10-, found \"%s\"", text);
    override->has_range = true;
    override->first = (uint64_t)first;
    override->last = (uint64_t)last;
    return STATUS_OK;
}

enum status override_set(struct override *override, const char *key, const char *text,
                         struct error *error)
{
    const struct setting *setting = setting_find(rule_settings, key);
    struct suggestion nearest = {.word = key};

    if (strcmp(key, "range") == 0)
        return parse_range(text, override, error);
    if (setting) {
        TRY(setting_apply(setting, &override->options, key, text, error));
        if (!setting->value_name && !setting_is_given(setting, &override->options))
            return TROUBLE(error,
                           "%s: a field can only switch it on; give it to the fields that need it",
                           key);
        return STATUS_OK;
    }
    suggestion_offer(&nearest, "range");
    for (setting = rule_settings; setting->key; setting++)
        suggestion_offer(&nearest, setting->key);
    return TROUBLE(error, "unknown key \"%s\"; did you mean \"%s\"?", key, nearest.best);
}

static enum status override_check(const struct override *override, struct error *error)
{
    const struct rule_options *options = &override->options;
    const struct rule *rule = &options->rule;
    bool has_more = options->has_outliers || rule_has_whole_bound(rule) ||
                    rule->strict.fail_on_nan || rule->strict.signed_zeros ||
                    rule->strict.nan_payloads;

    if (override->has_range && has_more)
        return TROUBLE(error, "a range takes only bounds on single values");
    if (!options->has_tolerance && !has_more)
        return TROUBLE(error, "no bound is given for \"%s\"", override->pattern);
    return rule_options_check(options, error);
}

enum status override_parse(const char *text, struct override *override, struct error *error)
{
    char *pattern = permanent_printf("%s", text), *rest = strrchr(pattern, ':');

    if (!rest || rest == pattern)
        return TROUBLE(
            error, "expected a name, a colon and bounds, as in 'x:abs=1e-6,rel=1e-4', found \"%s\"",
            text);
    *rest++ = '\0';
    *override = (struct override){.pattern = pattern};
    for (char *value; (value = strsep(&rest, ", "));) {
        char *key = strsep(&value, "=");

        if (key[0])
            TRY(override_set(override, key, value ? value : "true", error));
    }
    return override_check(override, error);
}
