/* The part of the page about one benchmark that did not pass. */
#include "driver/report/page.h"
#include "driver/report/pictures.h"

enum {
    MAX_OTHER_FIELDS = 8,
    MAX_DETAILED_OUTPUTS = 3
};

static void put_diagnosis(FILE *out, const struct diagnosis_report *diagnosis)
{
    struct table rows = {0};

    fputs("<div class=figures>\n", out);
    svg_put_map(out, diagnosis->map);
    svg_put_histogram(out, diagnosis->histogram);
    fputs("</div>\n", out);
    TABLE_ROW(&rows, "worst values", "golden", "output", "error", "limit");
    EACH (example, diagnosis->worst)
        add_example_row(&rows, NULL, example);
    if (diagnosis->worst.count)
        page_table(out, "lrrrr", rows);
    page_text(out, "<p>The worst value belongs to ", diagnosis->owner, ".</p>\n");
}

static void put_first_wrong(FILE *out, const struct check_report *check)
{
    struct table rows = first_wrong_rows(check);

    fputs("<table class=facts>\n", out);
    EACH (row, rows) {
        page_text(out, "<tr><th>", row->items[0], "");
        page_text(out, "<td>", row->count > 1 ? row->items[1] : NULL, "\n");
    }
    fputs("</table>\n", out);
    page_command(out, first_wrong_command_label(check->first_wrong), check->first_wrong->command);
}

static void put_other_fields(FILE *out, const struct check_report *check)
{
    size_t others = 0;

    EACH (field, check->fields) {
        bool is_said = text_holds(check->judgement.reason, field->judgement.reason);
        bool leads = check->diagnosis && same_text(field->name, check->diagnosis->field);

        if (field->judgement.verdict == VERDICT_PASS || (is_said && leads) ||
            others++ >= MAX_OTHER_FIELDS)
            continue;
        page_text(out, "<p class=dim>", is_said ? NULL : field->judgement.reason, "</p>\n");
        if (!leads && field->pattern) {
            page_text(out, "<p class=dim>In &quot;", field->name, "&quot;, ");
            page_text(out, "<b>", field->pattern, "</b>: ");
            page_text(out, "", field->evidence, "</p>\n");
        }
    }
    if (others > MAX_OTHER_FIELDS)
        fputs("<p class=dim>The JSON report lists more fields that failed.</p>\n", out);
}

static void put_golden(FILE *out, const struct check_report *check)
{
    const struct provenance *made = check->provenance;

    fputs("<p class=dim>", out);
    page_text(out, "Golden: ", check->golden, "");
    if (made) {
        page_text(out, " &middot; date: ", made->date, "");
        page_text(out, " &middot; command: ", made->command, "");
        page_text(out, " &middot; device: ", made->device, "");
        page_text(out, " &middot; host: ", made->host, "");
        page_text(out, " &middot; note: ", made->note, "");
    }
    fputs("</p>\n", out);
}

void page_failure(FILE *out, const struct benchmark_report *benchmark,
                  const struct suite_report *suite)
{
    const struct log_report *log = benchmark->log;
    size_t failed = 0;

    fputs("<h3>", out);
    page_verdict(out, benchmark);
    page_text(out, " ", benchmark->name, "");
    fputs("</h3>\n", out);
    page_text(out, "<p>", benchmark->judgement.reason, "</p>\n");
    EACH (check, benchmark->outputs) {
        if (check->judgement.verdict == VERDICT_PASS)
            continue;
        if (!text_holds(benchmark->judgement.reason, check->judgement.reason))
            page_text(out, "<p>", check->judgement.reason, "</p>\n");
        page_text(out, "<p><b class=pattern>", check->pattern, "</b> ");
        page_text(out, "", check->evidence, "</p>\n");
        if (failed++ >= MAX_DETAILED_OUTPUTS)
            continue;
        if (check->first_wrong)
            put_first_wrong(out, check);
        if (check->diagnosis)
            put_diagnosis(out, check->diagnosis);
        if (!check->is_capture)
            put_other_fields(out, check);
        put_golden(out, check);
    }
    if (log && log->tail && log->tail[0]) {
        page_text(out, "<div class=dim>The end of ", log->path, ":</div>");
        page_text(out, "<pre>", log->tail, "</pre>\n");
    }
    page_command(out, "Repeat the check, from any folder:", benchmark->command);
    page_text(out, "<p class=dim>", history_line(benchmark->first_bad, benchmark->last_good, suite),
              "</p>\n");
    page_text(out, "<p class=dim>Note: ", strings_joined(benchmark_caveats(benchmark), "; "),
              "</p>\n");
}
