/* A calibration as lines for a manifest. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compare/tuning/calibration.h"
#include "driver/commands/tuning/calibrating.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

typedef LIST_OF(struct calibrated_field) field_list;

static void add_bound(struct strings *bounds, const char *key, double bound)
{
    if (bound > 0)
        strings_add(bounds, permanent_printf("%s: %g", key, bound));
}

/* Ends a map with the widest of each bound that the fields have. */
static void put_bounds(FILE *out, field_list fields)
{
    struct proposed_bounds widest = {0};
    struct strings bounds = {0};

    EACH (field, fields) {
        widest.abs = fmax(widest.abs, field->bounds.abs);
        widest.rel = fmax(widest.rel, field->bounds.rel);
        for (int kind = 0; kind < WHOLE_COUNT; kind++)
            widest.whole[kind] = fmax(widest.whole[kind], field->bounds.whole[kind]);
    }
    add_bound(&bounds, "abs", widest.abs);
    add_bound(&bounds, "rel", widest.rel);
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        add_bound(&bounds, whole_names[kind], widest.whole[kind]);
    fprintf(out, "%s}\n", bounds.count ? strings_joined(bounds, ", ") : "abs: 0");
}

/* A quoted glob that matches the name. */
static void put_pattern(FILE *out, const char *name)
{
    char *pattern = permanent_alloc(2 * strlen(name) + 1), *to = pattern;

    for (; *name; *to++ = *name++)
        if (*name == '\\' && name[1] && strchr("\\.@", name[1]))
            *to++ = *name++; /* The name's own escape is one in a glob too. */
        else if (strchr("*?[\\", *name))
            *to++ = '\\';
    put_quoted(out, pattern);
}

static void put_findings(FILE *out, const struct calibration_report *report)
{
    size_t surprises = 0;

    fprintf(out, "# From %" PRIu64 " runs, with a margin of at least %g times the errors seen.\n",
            report->runs, report->margin);
    EACH (field, report->fields) {
        if (field->max_abs_error == 0)
            continue;
        fputs("# ", out);
        put_text(out, field->name);
        fprintf(out, ": the largest errors are %.3g, and %.3g relative.\n", field->max_abs_error,
                field->max_rel_error);
        EACH (run, field->fails_when_left_out) {
            fputs("#   Left out, ", out);
            put_text(out, *run);
            fputs(" fails what the others propose. Add runs like it.\n", out);
            surprises++;
        }
    }
    if (report->runs < MIN_RUNS_TO_LEAVE_ONE_OUT)
        fputs("# Not checked by leaving each run out: that takes three runs.\n", out);
    else if (!surprises)
        fputs("# Left out in turn, each run passes what the others propose.\n", out);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct calibrated_field *)left)->name,
                  ((const struct calibrated_field *)right)->name);
}

/* A name also matches its parts and attributes, which therefore follow it with their own bounds. */
static field_list choose_listed(field_list fields)
{
    field_list listed = {0};

    if (!fields.items)
        return listed;
    qsort(fields.items, fields.count, sizeof *fields.items, by_name);
    for (size_t i = 0; i < fields.count && listed.count <= MAX_OVERRIDES; i++) {
        bool needed = fields.items[i].max_abs_error > 0;

        EACH (earlier, listed)
            needed = needed || pattern_matches(earlier->name, fields.items[i].name);
        if (needed)
            *PUSH(listed) = fields.items[i];
    }
    return listed;
}

static void put_keys(FILE *out, field_list fields)
{
    field_list listed = choose_listed(fields);
    /* One field needs no list, and a manifest's list has a limit. */
    bool is_shared = fields.count == 1 || listed.count > MAX_OVERRIDES;

    fputs("tolerance: {", out);
    put_bounds(out, is_shared ? fields : (field_list){0});
    for (size_t i = 0; !is_shared && i < listed.count; i++) {
        fprintf(out, "%s  - {field: ", i ? "" : "fields:\n");
        put_pattern(out, listed.items[i].name);
        fputs(", ", out);
        put_bounds(out, (field_list){&listed.items[i], 1});
    }
}

void proposal_print(FILE *out, const struct calibration_report *report)
{
    if (report->identical)
        fprintf(out,
                "# The %" PRIu64 " runs are identical, so they call for an exact check.\n"
                "# Another device or compiler may round differently: add a run from one.\n",
                report->runs);
    else
        put_findings(out, report);
    put_keys(out, (field_list){report->fields.items, report->fields.count});
    EACH (label, report->any_order) {
        fprintf(out, "%s  - ", label == report->any_order.items ? "any_order:\n" : "");
        put_quoted(out, *label);
        fputc('\n', out);
    }
}
