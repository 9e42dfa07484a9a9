#include "compare/policy.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in torch.testing.assert_close. Other types compare exactly. */
static const struct tolerance torch_defaults[DTYPE_COUNT] = {
    [DTYPE_F16] = {.rtol = 1e-3, .atol = 1e-5},
    [DTYPE_BF16] = {.rtol = 1.6e-2, .atol = 1e-5},
    [DTYPE_F32] = {.rtol = 1.3e-6, .atol = 1e-5},
    [DTYPE_F64] = {.rtol = 1e-7, .atol = 1e-7},
};

bool field_is_data(const struct field *field)
{
    return !field->exact && dtype_is_number(field_leaf_type(field));
}

static bool text_matches(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

/* `owner` has room for `name`, which it gets piece by piece without its escapes. */
static bool owner_matches(const char *pattern, const char *name, char *owner)
{
    size_t pattern_length = strlen(pattern), length = 0;

    for (size_t at = 0;; at++) {
        owner[length] = '\0';
        /* The second test finds a name with brackets and backslashes, as it is reported. */
        if (strchr("/.@", name[at]) && (text_matches(pattern, owner) ||
                                        (at == pattern_length && strncmp(pattern, name, at) == 0)))
            return true;
        if (!name[at])
            return false;
        at += name[at] == '\\' && name[at + 1] && strchr("\\.@", name[at + 1]);
        owner[length++] = name[at];
    }
}

bool pattern_matches(const char *pattern, const char *name)
{
    char short_owner[PATH_MAX];
    char *owner = strlen(name) < sizeof short_owner ? short_owner : malloc(strlen(name) + 1);
    bool matches =
        owner && owner_matches(pattern + (pattern[0] == '/'), name + (name[0] == '/'), owner);

    if (owner != short_owner)
        free(owner);
    return matches;
}

static bool any_matches(const struct strings *patterns, const char *name)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_matches(patterns->items[i], name))
            return true;
    return false;
}

bool policy_selects(const struct policy *policy, const char *name)
{
    return (policy->include.count == 0 || any_matches(&policy->include, name)) &&
           !any_matches(&policy->exclude, name);
}

static bool matches_in(const char *pattern, const struct source *source)
{
    for (size_t i = 0; source && i < source->field_count; i++)
        if (pattern_matches(pattern, source->fields[i].name))
            return true;
    return false;
}

static enum status no_such_field(const char *pattern, const struct source *golden,
                                 struct error *error)
{
    enum {
        LISTED = 8
    };

    error_set(error, "\"%s\" matches no field; %s has ", pattern, golden->path);
    for (size_t i = 0; i < golden->field_count && i < LISTED; i++)
        append(error->message, MESSAGE_SIZE, "%s\"%s\"", i ? ", " : "", golden->fields[i].name);
    append(error->message, MESSAGE_SIZE, "%s", golden->field_count > LISTED ? " and more" : "");
    return STATUS_TROUBLE;
}

static enum status check_override(const struct override *override, const struct source *golden,
                                  struct error *error)
{
    uint64_t longest = 0;
    bool has_data = false;

    if (!matches_in(override->pattern, golden))
        return no_such_field(override->pattern, golden, error);
    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];

        if (field_is_data(field) && pattern_matches(override->pattern, field->name)) {
            has_data = true;
            longest = max_u64(longest, field->shape.count);
        }
    }
    if (!has_data)
        return TROUBLE(error,
                       "\"%s\" matches only counts, indices or text, which take no tolerance",
                       override->pattern);
    if (override->has_range && override->first >= longest)
        return TROUBLE(error,
                       "the range for \"%s\" starts at %" PRIu64 ", past its %" PRIu64 " values",
                       override->pattern, override->first, longest);
    return STATUS_OK;
}

static enum status check_shape(const struct shape *shape, const struct source *golden,
                               struct error *error)
{
    char text[SHAPE_TEXT_SIZE];

    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];

        if (field->flat ? field->shape.count == shape->count : shape_equal(&field->shape, shape))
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
    const struct strings *lists[] = {&policy->include, &policy->exclude};

    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const char *pattern = lists[list]->items[i];

            /* It may be meant for an output that could not be opened. */
            if (actual && !matches_in(pattern, golden) && !matches_in(pattern, actual))
                return no_such_field(pattern, golden, error);
        }
    }
    for (size_t i = 0; i < policy->override_count; i++)
        TRY(check_override(&policy->overrides[i], golden, error));
    for (size_t i = 0; i < policy->renaming_count; i++)
        if (!matches_in(policy->renamings[i].golden, golden))
            return no_such_field(policy->renamings[i].golden, golden, error);
    return policy->shape.rank ? check_shape(&policy->shape, golden, error) : STATUS_OK;
}

static struct tolerance chosen_tolerance(const struct choice *choice, const struct field *golden,
                                         const struct field *actual)
{
    struct tolerance tolerance = choice->rule.tolerance;

    if (choice->torch_defaults) { /* PyTorch takes the looser pair for mixed types. */
        const struct tolerance *expected = &torch_defaults[field_leaf_type(golden)];
        const struct tolerance *found = &torch_defaults[field_leaf_type(actual)];

        tolerance.atol = fmax(expected->atol, found->atol);
        tolerance.rtol = fmax(expected->rtol, found->rtol);
    }
    return tolerance;
}

static void apply(const struct choice *choice, const struct field *golden,
                  const struct field *actual, struct rule *rule)
{
    if (choice->has_tolerance) {
        rule->tolerance = chosen_tolerance(choice, golden, actual);
        rule->zone_count = 0;
    }
    if (choice->has_outliers)
        rule->outliers = choice->rule.outliers;
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (choice->rule.whole[kind].given)
            rule->whole[kind] = choice->rule.whole[kind];
    rule->strict.fail_on_nan |= choice->rule.strict.fail_on_nan;
    rule->strict.signed_zeros |= choice->rule.strict.signed_zeros;
    rule->strict.nan_payloads |= choice->rule.strict.nan_payloads;
}

static enum status add_zones(const struct policy *policy, const struct field *golden,
                             const struct field *actual, struct arena *arena, struct rule *rule,
                             struct error *error)
{
    struct zone *zones = NULL;

    for (size_t i = 0; i < policy->override_count; i++) {
        const struct override *override = &policy->overrides[i];

        if (!override->has_range || !pattern_matches(override->pattern, golden->name))
            continue;
        if (!zones) {
            zones = arena_alloc(arena, (rule->zone_count + policy->override_count) * sizeof *zones);
            if (!zones)
                return NO_MEMORY(error);
            for (size_t kept = 0; kept < rule->zone_count; kept++)
                zones[kept] = rule->zones[kept];
            rule->zones = zones;
        }
        zones[rule->zone_count++] = (struct zone){
            override->first, override->last, chosen_tolerance(&override->choice, golden, actual)};
    }
    return STATUS_OK;
}

enum status policy_rule(const struct policy *policy, const struct field *golden,
                        const struct field *actual, struct arena *arena, struct rule *rule,
                        struct error *error)
{
    const struct rule *defaults = golden->rule ? golden->rule : actual->rule;

    if (!field_is_data(golden) || !field_is_data(actual)) {
        *rule = (struct rule){.strict.fail_on_nan = policy->general.rule.strict.fail_on_nan};
        return STATUS_OK;
    }
    *rule = defaults ? *defaults : (struct rule){0};
    apply(&policy->general, golden, actual, rule);
    for (size_t i = 0; i < policy->override_count; i++) {
        const struct override *override = &policy->overrides[i];

        if (!override->has_range && pattern_matches(override->pattern, golden->name))
            apply(&override->choice, golden, actual, rule);
    }
    TRY(add_zones(policy, golden, actual, arena, rule, error));
    if (rule_widest(rule).digits > 0 && golden->type != DTYPE_DECIMAL &&
        actual->type != DTYPE_DECIMAL)
        return TROUBLE(error, "digits is a bound for text, but \"%s\" is %s; use ulp or rel",
                       golden->name, field_type_name(golden));
    return STATUS_OK;
}
