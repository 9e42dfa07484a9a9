#include "driver/trust/proposal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compare/trust/calibration.h"
#include "driver/support/keep.h"
#include "driver/support/text.h"

static struct tolerance tolerance_of(const json_t *field)
{
    const json_t *bounds = json_object_get(field, "tolerance");

    return (struct tolerance){.abs = get_real(bounds, "abs"), .rel = get_real(bounds, "rel")};
}

static bool differs(const json_t *field)
{
    return get_real(field, "max_abs_error") > 0;
}

static void put_bounds(FILE *out, struct tolerance tolerance)
{
    if (tolerance.abs > 0 || tolerance.rel == 0)
        fprintf(out, "abs: %g%s", tolerance.abs, tolerance.rel > 0 ? ", " : "");
    if (tolerance.rel > 0)
        fprintf(out, "rel: %g", tolerance.rel);
    fputs("}\n", out);
}

/* A quoted glob that matches the name. A JSON string is a YAML one too. */
static void put_pattern(FILE *out, const char *name)
{
    char *pattern = must(malloc(2 * strlen(name) + 1)), *to = pattern;

    for (; *name; *to++ = *name++)
        if (strchr("*?[\\", *name))
            *to++ = '\\';

    json_t *text = json_stringn(pattern, (size_t)(to - pattern));
    json_dumpf(text, out, JSON_ENCODE_ANY);
    json_decref(text);
    free(pattern);
}

static void put_findings(FILE *out, const json_t *calibration)
{
    uint64_t runs = get_count(calibration, "runs");
    const json_t *field, *run;
    size_t position, at, surprises = 0;

    fprintf(out, "# From %" PRIu64 " runs, with a margin of at least %g times the errors seen.\n",
            runs, get_real(calibration, "margin"));
    json_array_foreach (json_object_get(calibration, "fields"), position, field) {
        if (!differs(field))
            continue;
        fputs("# ", out);
        put_text(out, get_text(field, "name"));
        fprintf(out, ": the largest errors are %.3g, and %.3g relative.\n",
                get_real(field, "max_abs_error"), get_real(field, "max_rel_error"));
        json_array_foreach (json_object_get(field, "fails_when_left_out"), at, run) {
            fputs("#   Left out, ", out);
            put_text(out, json_string_value(run));
            fputs(" fails what the others propose. Add runs like it.\n", out);
            surprises++;
        }
    }
    if (runs < MIN_RUNS_TO_LEAVE_ONE_OUT)
        fputs("# Not checked by leaving each run out: that takes three runs.\n", out);
    else if (!surprises)
        fputs("# Left out in turn, each run passes what the others propose.\n", out);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(get_text(*(const json_t *const *)left, "name"),
                  get_text(*(const json_t *const *)right, "name"));
}

/* A name also matches its parts and attributes, which therefore follow it with their own bounds. */
static size_t choose_listed(const json_t *fields, const json_t **listed)
{
    size_t count = 0, position;
    const json_t *field;

    json_array_foreach (fields, position, field)
        listed[position] = field;
    qsort(listed, json_array_size(fields), sizeof(json_t *), by_name);
    for (size_t i = 0; i < json_array_size(fields) && count <= MAX_OVERRIDES; i++) {
        bool needed = differs(listed[i]);

        for (size_t earlier = 0; !needed && earlier < count; earlier++)
            needed =
                pattern_matches(get_text(listed[earlier], "name"), get_text(listed[i], "name"));
        if (needed)
            listed[count++] = listed[i];
    }
    return count;
}

static void put_keys(FILE *out, const json_t *fields)
{
    const json_t **listed = must(calloc(json_array_size(fields) + 1, sizeof(json_t *))), *field;
    size_t count = choose_listed(fields, listed), position;
    struct tolerance shared = {0};

    /* One field needs no list, and a manifest's list has a limit. */
    if (json_array_size(fields) == 1 || count > MAX_OVERRIDES) {
        json_array_foreach (fields, position, field) {
            struct tolerance own = tolerance_of(field);

            tolerance_widen(&shared, &own);
        }
        count = 0;
    }
    fputs("tolerance: {", out);
    put_bounds(out, shared);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s  - {field: ", i ? "" : "fields:\n");
        put_pattern(out, get_text(listed[i], "name"));
        fputs(", ", out);
        put_bounds(out, tolerance_of(listed[i]));
    }
    free(listed);
}

void proposal_print(FILE *out, const json_t *calibration)
{
    if (get_flag(calibration, "identical"))
        fprintf(out,
                "# The %" PRIu64 " runs are identical, so they call for an exact check.\n"
                "# Another device or compiler may round differently: add a run from one.\n",
                get_count(calibration, "runs"));
    else
        put_findings(out, calibration);
    put_keys(out, json_object_get(calibration, "fields"));
}
