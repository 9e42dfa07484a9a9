/* What the user asked for, and how it combines with the readers' defaults into a field's rule. */
#ifndef COMPARE_RULE_POLICY_H
#define COMPARE_RULE_POLICY_H

#include "base/strings.h"
#include "compare/model/names.h"
#include "compare/model/source.h"
#include "compare/rule/rule.h"

enum {
    MAX_OVERRIDES = 1024
};

/* A rule with only some parts set. Those replace the defaults; switches add to them. */
struct rule_options {
    struct rule rule;
    bool has_tolerance;
    bool has_outliers;
    bool torch_defaults; /* PyTorch's atol and rtol for the field's type. */
};

/* Options for the fields that match a pattern, or only for a range of their indices. */
struct override {
    const char *pattern;
    struct rule_options options;
    bool has_range;
    uint64_t first, last;
};

/* A golden field whose counterpart has another name. */
struct renaming {
    const char *golden, *actual;
};

/* Zeroed, it compares every field by the readers' defaults. Everything is borrowed. */
struct policy {
    struct rule_options general;
    struct override *overrides; /* Later ones win. */
    size_t override_count;
    struct strings include, exclude;
    const char *owner; /* Optional. Patterns see each name as "OWNER/NAME". */
    struct renaming *renamings;
    size_t renaming_count;
    struct shape shape; /* For flat fields of this many values, unless its rank is 0. */
};

/* Fails on a bad number, and on options that do not go together. */
enum status rule_options_check(const struct rule_options *options, struct error *error);

bool policy_selects(const struct policy *policy, const char *name);

/*
 * Fails on a pattern or a renaming that would have no effect. An exclusion that finds nothing hides
 * nothing, so it is allowed. `actual` may be NULL.
 */
enum status policy_check(const struct policy *policy, const struct source *golden,
                         const struct source *actual, struct error *error);

/* The rule for two fields. Its zones may live in `arena`. */
enum status policy_rule(const struct policy *policy, const struct field *golden,
                        const struct field *actual, struct arena *arena, struct rule *rule,
                        struct error *error);

/* Whether any tolerance can apply to the field. */
bool field_is_data(const struct field *field);

#endif
