/* A check's result, and a benchmark's failure, in words for a terminal. */
#include <inttypes.h>
#include <string.h>

#include "driver/report/pictures.h"
#include "driver/report/report.h"
#include "driver/report/words.h"

enum {
    MAX_TABLE_FIELDS = 24,
    MAX_EXPLAINED_FIELDS = 5,
    MAX_EXPLAINED_OUTPUTS = 5
};

static void explain_field(FILE *out, const struct field_report *field, const char *already_said)
{
    struct table rows = {0};

    if (!text_holds(already_said, field->judgement.reason))
        put_line(out, 2, "", field->judgement.reason);
    if (field->pattern && field->evidence)
        put_line(out, 2, "", permanent_printf("%s: %s", field->pattern, field->evidence));
    if (field->first.count < 2)
        return;
    TABLE_ROW(&rows, "", "position", "golden", "output", "error", "limit");
    EACH (example, field->first)
        add_example_row(&rows, rows.count > 1 ? "" : "first", example);
    if (field->worst)
        add_example_row(&rows, "worst", field->worst);
    put_table(out, 4, "llrrrr", rows);
}

/* The later launches' fields only follow from this one's. */
static void explain_first_wrong(FILE *out, const struct check_report *check, bool with_map)
{
    const struct first_wrong *first = check->first_wrong;

    put_table(out, 2, "ll", first_wrong_rows(check));
    if (with_map && check->diagnosis && same_text(check->diagnosis->field, first->field))
        map_print(out, 2, check->diagnosis->map);
    if (first->command)
        put_line(out, 2, "", first_wrong_command_label(first));
    put_line(out, 4, "", first->command);
}

static void explain_fields(FILE *out, const struct check_report *check, bool with_map)
{
    const struct diagnosis_report *diagnosis = check->diagnosis;
    size_t failed = 0;

    if (check->first_wrong)
        explain_first_wrong(out, check, with_map);
    if (check->is_capture)
        return;
    EACH (field, check->fields) {
        bool leads = diagnosis && strcmp(field->name, diagnosis->field) == 0;

        if (field->judgement.verdict != VERDICT_PASS && (failed++ < MAX_EXPLAINED_FIELDS || leads))
            explain_field(out, field, check->judgement.reason);
        if (leads)
            put_line(out, 2, "the worst value belongs to ", diagnosis->owner);
        if (leads && with_map)
            map_print(out, 2, diagnosis->map);
    }
    if (failed > MAX_EXPLAINED_FIELDS)
        put_line(out, 2, "", "The JSON report lists more fields that failed.");
}

static const char *measure_cell(const struct field_report *field, double measure)
{
    return field->is_measured ? real_cell(measure) : "-";
}

static void put_field_table(FILE *out, const struct check_report *check)
{
    bool only_failures =
        check->fields.count > MAX_TABLE_FIELDS && check->judgement.verdict != VERDICT_PASS;
    uint64_t hidden = check->fields_omitted;
    struct table rows = {0};
    bool any_ulps = false;

    EACH (field, check->fields)
        any_ulps |= field->shows_ulps;
    TABLE_ROW(&rows, "field", "verdict", "values", "wrong", "max abs", "max rel",
              any_ulps ? "max ulp" : NULL, "rms", "used", "tolerance");
    EACH (field, check->fields) {
        enum verdict verdict = field->judgement.verdict;
        const char *ulps = field->shows_ulps ? real_cell((double)field->max_ulps) : "-";

        if (rows.count > MAX_TABLE_FIELDS || (only_failures && verdict == VERDICT_PASS))
            hidden++;
        else
            TABLE_ROW(&rows, field->name, verdict_names[verdict], count_cell(field->compared),
                      count_cell(field->mismatches),
                      measure_cell(field, field->largest[MEASURE_ABS].error),
                      measure_cell(field, field->largest[MEASURE_REL].error),
                      any_ulps ? ulps : NULL, measure_cell(field, field->rms_error),
                      field->is_measured ? share_cell(field->tolerance_used) : "-",
                      field->tolerance);
    }
    put_table(out, 0, "lvrrrrrrrl", rows);
    if (hidden)
        fprintf(out, "and %" PRIu64 " more field%s\n", hidden, PLURAL(hidden));
    fputc('\n', out);
}

void check_print(FILE *out, const struct check_report *check)
{
    enum verdict verdict = check->judgement.verdict;
    struct strings caveats = check_caveats(check);

    if (check->kernels.count) {
        put_table(out, 0, "lrr", kernel_rows(check));
        fputc('\n', out);
    } else if (check->fields.count) {
        put_field_table(out, check);
    }
    put_coloured(out, verdict, verdict_names[verdict]);
    if (verdict == VERDICT_PASS)
        fprintf(out, ": %s value%s compared\n", count_cell(check->compared),
                PLURAL(check->compared));
    else
        put_line(out, 0, ": ", check->judgement.reason);
    explain_fields(out, check, true);
    EACH (caveat, caveats)
        put_line(out, 0, "note: ", *caveat);
}

void benchmark_explain(FILE *out, const struct benchmark_report *benchmark)
{
    size_t failed = 0;

    put_line(out, 2, "", benchmark->judgement.reason);
    EACH (check, benchmark->outputs) {
        if (check->judgement.verdict == VERDICT_PASS || failed++ >= MAX_EXPLAINED_OUTPUTS)
            continue;
        if (!text_holds(benchmark->judgement.reason, check->judgement.reason))
            put_line(out, 2, "", check->judgement.reason);
        explain_fields(out, check, false);
    }
    if (failed > MAX_EXPLAINED_OUTPUTS)
        fprintf(out, "  In all, %zu outputs did not pass.\n", failed);
    put_log_tail(out, benchmark->log, 5);
    put_line(out, 2, "repeat: ", benchmark->command);
}

void put_log_tail(FILE *out, const struct log_report *log, size_t lines)
{
    char *rest =
        log && log->run != RUN_FINISHED && log->tail ? permanent_printf("%s", log->tail) : NULL;
    struct strings all = {0};

    for (char *tab = rest; tab && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (line[0])
            strings_add(&all, line);
    for (size_t i = all.count - min_u64(all.count, lines); i < all.count; i++)
        put_line(out, 2, "| ", all.items[i]);
}
