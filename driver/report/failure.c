#include "driver/report/failure.h"

#include <string.h>

#include "driver/report/page.h"
#include "driver/report/summary.h"
#include "driver/report/svg.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

enum {
    MAX_OTHER_FIELDS = 8
};

static void put_pattern(FILE *out, const json_t *diagnosed)
{
    page_text(out, "<p><b class=pattern>", get_text(diagnosed, "pattern"), "</b> ");
    page_text(out, "", get_text(diagnosed, "evidence"), "</p>\n");
}

static void put_worst(FILE *out, const json_t *examples)
{
    const json_t *example;
    size_t position;

    if (json_array_size(examples) == 0)
        return;

    json_t *rows = json_array();
    TABLE_ROW(rows, "worst values", "golden", "output", "error", "limit");
    json_array_foreach (examples, position, example)
        TABLE_ROW(rows, get_text(example, "position"), get_text(example, "golden"),
                  get_text(example, "output"), REAL_CELL(example, "error"),
                  REAL_CELL(example, "limit"));
    page_table(out, "lrrrr", rows);
}

static void put_other_fields(FILE *out, const json_t *check)
{
    const char *lead = get_text(json_object_get(check, "diagnosis"), "field");
    const json_t *field;
    size_t position, others = 0;

    json_array_foreach (json_object_get(check, "fields"), position, field) {
        if (get_verdict(field) == VERDICT_PASS)
            continue;

        bool is_said = strstr(get_text(check, "reason"), get_text(field, "reason"));
        bool leads = strcmp(get_text(field, "name"), lead) == 0;
        if ((is_said && leads) || others++ >= MAX_OTHER_FIELDS)
            continue;
        page_text(out, "<p class=dim>", is_said ? NULL : get_text(field, "reason"), "</p>\n");
        if (!leads && json_object_get(field, "pattern")) {
            page_text(out, "<p class=dim>In &quot;", get_text(field, "name"), "&quot;, ");
            page_text(out, "<b>", get_text(field, "pattern"), "</b>: ");
            page_text(out, "", get_text(field, "evidence"), "</p>\n");
        }
    }
    if (others > MAX_OTHER_FIELDS)
        fputs("<p class=dim>The JSON report lists more fields that failed.</p>\n", out);
}

static void put_details(FILE *out, const json_t *check)
{
    const json_t *details = json_object_get(check, "diagnosis");
    json_t *value;
    const char *key;

    if (details) {
        fputs("<div class=figures>\n", out);
        svg_put_map(out, json_object_get(details, "map"));
        svg_put_histogram(out, json_object_get(details, "histogram"));
        fputs("</div>\n", out);
    }
    put_worst(out, json_object_get(details, "worst"));
    page_text(out, "<p>The worst value belongs to ", get_text(details, "owner"), ".</p>\n");
    put_other_fields(out, check);
    fputs("<p class=dim>", out);
    page_text(out, "Golden: ", get_text(check, "golden"), "");
    json_object_foreach (json_object_get(check, "provenance"), key, value) {
        if (json_string_length(value)) {
            page_text(out, " &middot; ", key, ": ");
            put_markup(out, json_string_value(value));
        }
    }
    fputs("</p>\n", out);
}

static bool take(size_t *room)
{
    if (*room == 0)
        return false;
    --*room;
    return true;
}

void failure_put(FILE *out, const json_t *benchmark, size_t *room)
{
    const json_t *log = json_object_get(benchmark, "log"), *check;
    const char *reason = get_text(benchmark, "reason");
    char caveats[MESSAGE_SIZE];
    size_t position;

    summary_caveats(benchmark, caveats);
    fputs("<h3>", out);
    page_verdict(out, benchmark);
    page_text(out, " ", get_text(benchmark, "name"), "");
    fputs("</h3>\n", out);
    page_text(out, "<p>", reason, "</p>\n");
    json_array_foreach (json_object_get(benchmark, "outputs"), position, check) {
        if (get_verdict(check) == VERDICT_PASS)
            continue;
        if (!strstr(reason, get_text(check, "reason")))
            page_text(out, "<p>", get_text(check, "reason"), "</p>\n");
        put_pattern(out, check);
        if (take(room))
            put_details(out, check);
        page_text(out, "<div class=dim>Repeat the check:</div><pre class=command>",
                  get_text(check, "command"), "</pre>\n");
    }
    if (get_text(log, "tail")[0] && take(room)) {
        page_text(out, "<div class=dim>The end of ", get_text(log, "path"), ":</div>");
        page_text(out, "<pre>", get_text(log, "tail"), "</pre>\n");
    }
    page_text(out, "<p class=dim>Note: ", caveats, "</p>\n");
}
