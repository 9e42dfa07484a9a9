#include "driver/report/explain.h"

#include <inttypes.h>
#include <string.h>

#include "driver/report/pictures.h"
#include "driver/report/summary.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

enum {
    MAX_TABLE_FIELDS = 24,
    MAX_EXPLAINED_FIELDS = 5,
    MAX_NAMED_EXCLUSIONS = 8
};

static void put_line(FILE *out, int indent, const char *label, const char *text)
{
    fprintf(out, "%*s%s", indent, "", label);
    put_text(out, text);
    fputc('\n', out);
}

json_t *explain_caveats(const json_t *check)
{
    const json_t *excluded = json_object_get(check, "excluded");
    uint64_t outliers = get_count(check, "outliers"), hidden = get_count(check, "excluded_count");
    json_t *caveats = json_array();

    json_array_extend(caveats, json_object_get(check, "notes"));
    if (outliers)
        json_array_append_new(
            caveats, json_sprintf("%" PRIu64 " outlier%s excused", outliers, PLURAL(outliers)));
    if (hidden) {
        char text[MESSAGE_SIZE] = "excluded: ";

        for (size_t i = 0; i < json_array_size(excluded) && i < MAX_NAMED_EXCLUSIONS; i++, hidden--)
            append(text, sizeof text, "%s%s", i ? ", " : "",
                   json_string_value(json_array_get(excluded, i)));
        if (hidden)
            append(text, sizeof text, " and %" PRIu64 " more", hidden);
        json_array_append_new(caveats, json_text(text));
    }
    return caveats;
}

static void add_example(json_t *rows, const char *label, const json_t *example)
{
    TABLE_ROW(rows, label, get_text(example, "position"), get_text(example, "golden"),
              get_text(example, "output"), REAL_CELL(example, "error"),
              REAL_CELL(example, "limit"));
}

static void explain_field(FILE *out, int indent, const json_t *field, const char *already_said)
{
    const json_t *first = json_object_get(field, "first"), *example;
    size_t position;

    if (!strstr(already_said, get_text(field, "reason")))
        put_line(out, indent, "", get_text(field, "reason"));
    if (json_object_get(field, "pattern")) {
        fprintf(out, "%*s%s", indent, "", get_text(field, "pattern"));
        put_line(out, 0, ": ", get_text(field, "evidence"));
    }
    if (json_array_size(first) < 2)
        return;

    json_t *rows = json_array();
    TABLE_ROW(rows, "", "position", "golden", "output", "error", "limit");
    json_array_foreach (first, position, example)
        add_example(rows, position ? "" : "first", example);
    add_example(rows, "worst", json_object_get(field, "worst"));
    put_table(out, indent + 2, "llrrrr", rows);
}

static void explain_fields(FILE *out, int indent, const json_t *check, bool with_map)
{
    const json_t *details = json_object_get(check, "diagnosis"), *field;
    size_t position, failed = 0;

    json_array_foreach (json_object_get(check, "fields"), position, field) {
        bool leads = details && strcmp(get_text(field, "name"), get_text(details, "field")) == 0;

        if (get_verdict(field) != VERDICT_PASS && (failed++ < MAX_EXPLAINED_FIELDS || leads))
            explain_field(out, indent, field, get_text(check, "reason"));
        if (leads && json_object_get(details, "owner"))
            put_line(out, indent, "the worst value belongs to ", get_text(details, "owner"));
        if (leads && with_map)
            map_print(out, indent, json_object_get(details, "map"));
    }
    if (failed > MAX_EXPLAINED_FIELDS)
        put_line(out, indent, "", "The JSON report lists more fields that failed.");
}

/* Printing has rounded text, and between integers a step is the absolute error again. */
static bool counts_ulps(const json_t *field)
{
    static const char *const keys[] = {"golden_type", "output_type"};

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        enum dtype type;
        bool is_complex;

        if (!dtype_find(get_text(field, keys[i]), &type, &is_complex) || !dtype_is_float(type))
            return strstr(get_text(field, "tolerance"), "ulp");
    }
    return true;
}

static void put_field_table(FILE *out, const json_t *check)
{
    const json_t *fields = json_object_get(check, "fields"), *field;
    bool only_failures =
        json_array_size(fields) > MAX_TABLE_FIELDS && get_verdict(check) != VERDICT_PASS;
    uint64_t hidden = get_count(check, "fields_omitted");
    json_t *rows = json_array();
    size_t position;
    bool any_ulps = false;

    json_array_foreach (fields, position, field)
        any_ulps |= counts_ulps(field);
    TABLE_ROW(rows, "field", "verdict", "values", "wrong", "max abs", "max rel",
              any_ulps ? "max ulp" : NULL, "rms", "used", "tolerance");
    json_array_foreach (fields, position, field) {
        if (json_array_size(rows) > MAX_TABLE_FIELDS ||
            (only_failures && get_verdict(field) == VERDICT_PASS))
            hidden++;
        else
            TABLE_ROW(rows, get_text(field, "name"), get_text(field, "verdict"),
                      COUNT_CELL(field, "compared"), COUNT_CELL(field, "mismatches"),
                      REAL_CELL(field, "max_abs_error"), REAL_CELL(field, "max_rel_error"),
                      counts_ulps(field) ? REAL_CELL(field, "max_ulp_error")
                      : any_ulps         ? "-"
                                         : NULL,
                      REAL_CELL(field, "rms_error"), SHARE_CELL(field, "tolerance_used"),
                      get_text(field, "tolerance"));
    }
    put_table(out, 0, any_ulps ? "lvrrrrrrrl" : "lvrrrrrrl", rows);
    if (hidden)
        fprintf(out, "and %" PRIu64 " more field%s\n", hidden, PLURAL(hidden));
    fputc('\n', out);
}

void explain_check(FILE *out, const json_t *check)
{
    json_t *caveats = explain_caveats(check), *caveat;
    enum verdict verdict = get_verdict(check);
    size_t position;

    if (json_array_size(json_object_get(check, "fields")))
        put_field_table(out, check);
    put_coloured(out, verdict, verdict_names[verdict]);
    if (verdict == VERDICT_PASS)
        fprintf(out, ": %s value%s compared\n", COUNT_CELL(check, "compared"),
                PLURAL(get_count(check, "compared")));
    else
        put_line(out, 0, ": ", get_text(check, "reason"));
    explain_fields(out, 2, check, true);
    json_array_foreach (caveats, position, caveat)
        put_line(out, 0, "note: ", json_string_value(caveat));
    json_decref(caveats);
}

void explain_benchmark(FILE *out, const json_t *benchmark)
{
    const char *reason = get_text(benchmark, "reason");
    const json_t *check;
    size_t position;

    put_line(out, 2, "", reason);
    json_array_foreach (json_object_get(benchmark, "outputs"), position, check) {
        if (get_verdict(check) == VERDICT_PASS)
            continue;
        if (!strstr(reason, get_text(check, "reason")))
            put_line(out, 2, "", get_text(check, "reason"));
        explain_fields(out, 2, check, false);
        put_line(out, 2, "repeat: ", get_text(check, "command"));
    }
}

const char *explain_verdict(const json_t *benchmark)
{
    return summary_is_known_failure(benchmark) ? "known failure"
                                               : verdict_names[get_verdict(benchmark)];
}

json_t *explain_failures(const json_t *report)
{
    json_t *failures = json_array(), *known = json_array(), *benchmark;
    size_t position;

    json_array_foreach (json_object_get(report, "benchmarks"), position, benchmark)
        if (get_verdict(benchmark) != VERDICT_PASS)
            json_array_append(summary_is_known_failure(benchmark) ? known : failures, benchmark);
    json_array_extend(failures, known);
    json_decref(known);
    return failures;
}

const json_t *explain_diagnosed_check(const json_t *benchmark)
{
    const json_t *check;
    size_t position;

    json_array_foreach (json_object_get(benchmark, "outputs"), position, check)
        if (json_object_get(check, "pattern"))
            return check;
    return NULL;
}
