#include "compare/rule/policy.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in torch.testing.assert_close. Other types compare exactly. */
static const struct tolerance torch_defaults[DTYPE_COUNT] = {
    [DTYPE_F16] = {.rtol = 1e-3, .atol = 1e-5},
    [DTYPE_BF16] = {.rtol = 1.6e-2, .atol = 1e-5},
    [DTYPE_F32] = {.rtol = 1.3e-6, .atol = 1e-5},
    [DTYPE_F64] = {.rtol = 1e-7, .atol = 1e-7},
    [DTYPE_LONG_DOUBLE] = {.rtol = 1e-7, .atol = 1e-7},
};

enum status rule_options_check(const struct rule_options *options, struct error *error)
{
    const struct rule *rule = &options->rule;

    TRY(rule_check(rule, error));
    if (!tolerance_is_exact(&rule->outliers.cap) && !options->has_outliers)
        return TROUBLE(error, "a cap applies to outliers, and none are allowed");
    if (options->torch_defaults && (rule->tolerance.atol > 0 || rule->tolerance.rtol > 0))
        return TROUBLE(error, "the preset sets atol and rtol; give either it or them");
    return STATUS_OK;
}

bool field_is_data(const struct field *field)
{
    return !field->exact && dtype_is_number(field_leaf_type(field));
}

static bool matches(const struct policy *policy, const char *pattern, const char *name)
{
    char *joined = NULL;

    if (policy->owner && asprintf(&joined, "%s/%s", policy->owner, name_plain(name)) < 0)
        return false;

    bool is_match = pattern_matches(pattern, joined ? joined : name);
    free(joined);
    return is_match;
}

static bool any_matches(const struct policy *policy, const struct strings *patterns,
                        const char *name)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (matches(policy, patterns->items[i], name))
            return true;
    return false;
}

bool policy_selects(const struct policy *policy, const char *name)
{
    return (policy->include.count == 0 || any_matches(policy, &policy->include, name)) &&
           !any_matches(policy, &policy->exclude, name);
}

static bool matches_in(const char *pattern, const struct source *source)
{
    for (size_t i = 0; source && i < source->field_count; i++)
        if (pattern_matches(pattern, source->fields[i].name))
            return true;
    return false;
}

static enum status no_such_field(const char *pattern, const struct source *source,
                                 struct error *error)
{
    enum {
        LISTED = 8
    };

    error_set(error, CAUSE_SETUP, "\"%s\" matches no field; %s has ", pattern, source->path);
    for (size_t i = 0; i < source->field_count && i < LISTED; i++)
        append(error->message, MESSAGE_SIZE, "%s\"%s\"", i ? ", " : "", source->fields[i].name);
    append(error->message, MESSAGE_SIZE, "%s", source->field_count > LISTED ? " and more" : "");
    return STATUS_TROUBLE;
}

static enum status check_override(const struct policy *policy, const struct override *override,
                                  const struct source *golden, struct error *error)
{
    uint64_t longest = 0;
    bool has_data = false, is_compared = false;

    if (!matches_in(override->pattern, golden))
        return no_such_field(override->pattern, golden, error);
    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];

        if (!field_is_data(field) || !pattern_matches(override->pattern, field->name))
            continue;
        has_data = true;
        if (golden->field_count == 1 || policy_selects(policy, field->name)) {
            is_compared = true;
            longest = max_u64(longest, field->shape.count >> field->is_complex);
        }
    }
    if (!has_data)
        return TROUBLE(error,
                       "\"%s\" matches only counts, indices or text, which take no tolerance",
                       override->pattern);
    if (!is_compared)
        return TROUBLE(error, "\"%s\" has bounds, but include or exclude leaves out all its values",
                       override->pattern);
    if (override->has_range && override->first >= longest)
        return TROUBLE(error,
                       "the range for \"%s\" starts at %" PRIu64 ", past its %" PRIu64 " values",
                       override->pattern, override->first, longest);
    return STATUS_OK;
}

static bool has_name(const struct source *source, const char *name)
{
    for (size_t i = 0; i < source->field_count; i++)
        if (name_within(name, source->fields[i].name))
            return true;
    return false;
}

static enum status check_renaming(const struct policy *policy, const struct renaming *renaming,
                                  const struct source *golden, const struct source *actual,
                                  struct error *error)
{
    for (const struct renaming *earlier = policy->renamings; earlier < renaming; earlier++)
        if (strcmp(name_plain(earlier->golden), name_plain(renaming->golden)) == 0 &&
            strcmp(name_plain(earlier->actual), name_plain(renaming->actual)) != 0)
            return TROUBLE(error, "\"%s\" is paired with both \"%s\" and \"%s\"", renaming->golden,
                           earlier->actual, renaming->actual);
    if (!has_name(golden, renaming->golden))
        return no_such_field(renaming->golden, golden, error);
    /* An output that has neither name is at fault itself, and fails later. */
    if (actual && !has_name(actual, renaming->actual) && has_name(actual, renaming->golden))
        return no_such_field(renaming->actual, actual, error);
    return STATUS_OK;
}

static enum status check_shape(const struct shape *shape, const struct source *golden,
                               struct error *error)
{
    char text[SHAPE_TEXT_SIZE];

    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];
        struct shape elements = {field->shape.rank - field->is_complex, field->shape.dims,
                                 field->shape.count >> field->is_complex};

        if (field->flat ? elements.count == shape->count : shape_equal(&elements, shape))
            return STATUS_OK;
    }
    shape_format(shape, text);
    return TROUBLE(error,
                   "the shape %s holds %" PRIu64 " values, and %s has no flat array of that length",
                   text, shape->count, golden->path);
}

enum status policy_check(const struct policy *policy, const struct source *golden,
                         const struct source *actual, struct error *error)
{
    if (policy->owner) /* It was checked against all that the owner is a part of. */
        return STATUS_OK;
    /* An inclusion may be meant for an output that could not be opened. */
    for (size_t i = 0; actual && i < policy->include.count; i++)
        if (!matches_in(policy->include.items[i], golden) &&
            !matches_in(policy->include.items[i], actual))
            return no_such_field(policy->include.items[i], golden, error);
    for (size_t i = 0; i < policy->override_count; i++)
        TRY(check_override(policy, &policy->overrides[i], golden, error));
    for (size_t i = 0; i < policy->renaming_count; i++)
        TRY(check_renaming(policy, &policy->renamings[i], golden, actual, error));
    return policy->shape.rank ? check_shape(&policy->shape, golden, error) : STATUS_OK;
}

static struct tolerance chosen_tolerance(const struct rule_options *options,
                                         const struct field *golden, const struct field *actual)
{
    struct tolerance tolerance = options->rule.tolerance;

    /* PyTorch takes the looser pair for mixed types, and Python reads text as doubles. */
    if (options->torch_defaults) {
        bool is_text = golden->type == DTYPE_DECIMAL && actual->type == DTYPE_DECIMAL;
        const struct tolerance *expected =
            &torch_defaults[is_text ? DTYPE_F64 : field_leaf_type(golden)];
        const struct tolerance *found = &torch_defaults[field_leaf_type(actual)];

        tolerance.atol = fmax(expected->atol, found->atol);
        tolerance.rtol = fmax(expected->rtol, found->rtol);
    }
    return tolerance;
}

static void apply(const struct rule_options *options, const struct field *golden,
                  const struct field *actual, struct rule *rule)
{
    if (options->has_tolerance) {
        rule->tolerance = chosen_tolerance(options, golden, actual);
        rule->zone_count = 0;
    }
    if (options->has_outliers)
        rule->outliers = options->rule.outliers;
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (options->rule.whole[kind].given)
            rule->whole[kind] = options->rule.whole[kind];
    rule->strict.fail_on_nan |= options->rule.strict.fail_on_nan;
    rule->strict.signed_zeros |= options->rule.strict.signed_zeros;
    rule->strict.nan_payloads |= options->rule.strict.nan_payloads;
}

/* A range counts elements, as positions do, and a complex one is two values. */
static struct zone zone_of(const struct override *override, const struct field *golden,
                           const struct field *actual)
{
    uint64_t parts = golden->is_complex || actual->is_complex ? 2 : 1;

    return (struct zone){parts * override->first, parts * (override->last + 1) - 1,
                         chosen_tolerance(&override->options, golden, actual)};
}

static enum status apply_overrides(const struct policy *policy, const struct field *golden,
                                   const struct field *actual, struct arena *arena,
                                   struct rule *rule, struct error *error)
{
    struct zone *zones = NULL;

    for (size_t i = 0; i < policy->override_count; i++) {
        const struct override *override = &policy->overrides[i];

        if (!matches(policy, override->pattern, golden->name))
            continue;
        if (!override->has_range) {
            apply(&override->options, golden, actual, rule);
            continue;
        }
        if (!zones) {
            zones = arena_alloc(arena, (rule->zone_count + policy->override_count) * sizeof *zones);
            if (!zones)
                return NO_MEMORY(error);
            for (size_t kept = 0; kept < rule->zone_count; kept++)
                zones[kept] = rule->zones[kept];
            rule->zones = zones;
        }
        zones[rule->zone_count++] = zone_of(override, golden, actual);
    }
    return STATUS_OK;
}

enum status policy_rule(const struct policy *policy, const struct field *golden,
                        const struct field *actual, struct arena *arena, struct rule *rule,
                        struct error *error)
{
    const struct rule *defaults =
        actual->rule && (!golden->rule || (golden->rule_is_general && !actual->rule_is_general))
            ? actual->rule
            : golden->rule;

    if (!field_is_data(golden) || !field_is_data(actual)) {
        *rule = (struct rule){.strict.fail_on_nan = policy->general.rule.strict.fail_on_nan};
        return STATUS_OK;
    }
    *rule = defaults ? *defaults : (struct rule){0};
    apply(&policy->general, golden, actual, rule);
    TRY(apply_overrides(policy, golden, actual, arena, rule, error));
    if (rule_widest(rule).digits > 0 && golden->type != DTYPE_DECIMAL &&
        actual->type != DTYPE_DECIMAL)
        return TROUBLE(error, "digits is a bound for text, but \"%s\" is %s; use ulp or rel",
                       golden->name, field_type_name(golden));
    return STATUS_OK;
}
