#include "driver/commands/tuning/proposal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/tuning/calibration.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static bool differs(const json_t *field)
{
    return get_real(field, "max_abs_error") > 0;
}

/* Ends a map with the widest of each bound that the fields have. */
static void put_bounds(FILE *out, const json_t *const *fields, size_t count)
{
    const char *const keys[] = {"abs", "rel", whole_names[WHOLE_TOTAL], whole_names[WHOLE_MEAN],
                                whole_names[WHOLE_L2]};
    const char *separator = "";

    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        double widest = 0;

        for (size_t i = 0; i < count; i++)
            widest = fmax(widest, get_real(json_object_get(fields[i], "tolerance"), keys[key]));
        if (widest > 0) {
            fprintf(out, "%s%s: %g", separator, keys[key], widest);
            separator = ", ";
        }
    }
    fputs(separator[0] ? "}\n" : "abs: 0}\n", out);
}

/* A quoted glob that matches the name. A JSON string is a YAML one too. */
static void put_pattern(FILE *out, const char *name)
{
    char *pattern = must(malloc(2 * strlen(name) + 1)), *to = pattern;

    for (; *name; *to++ = *name++)
        if (*name == '\\' && name[1] && strchr("\\.@", name[1]))
            *to++ = *name++; /* The name's own escape is one in a glob too. */
        else if (strchr("*?[\\", *name))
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
    /* One field needs no list, and a manifest's list has a limit. */
    bool is_shared = json_array_size(fields) == 1 || count > MAX_OVERRIDES;

    if (is_shared)
        json_array_foreach (fields, position, field)
            listed[position] = field;
    fputs("tolerance: {", out);
    put_bounds(out, listed, is_shared ? json_array_size(fields) : 0);
    for (size_t i = 0; !is_shared && i < count; i++) {
        fprintf(out, "%s  - {field: ", i ? "" : "fields:\n");
        put_pattern(out, get_text(listed[i], "name"));
        fputs(", ", out);
        put_bounds(out, &listed[i], 1);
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
