#include "driver/report/html.h"

#include "driver/report/baseline.h"
#include "driver/report/explain.h"
#include "driver/report/failure.h"
#include "driver/report/page.h"
#include "driver/report/summary.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

/* Keeps a night on which everything fails at a few megabytes. */
enum {
    MAX_DETAILED = 120
};

/* `anchors` has the number of each failure's section, by name. */
static void put_linked_verdict(FILE *out, const json_t *benchmark, const json_t *anchors)
{
    size_t anchor = get_count(anchors, get_text(benchmark, "name"));

    if (anchor)
        fprintf(out, "<a href=#f%zu>", anchor);
    page_verdict(out, benchmark);
    fputs(anchor ? "</a>" : "", out);
}

static void put_grid_cell(FILE *out, const json_t *benchmark, const json_t *anchors)
{
    const char *detail = get_text(explain_diagnosed_check(benchmark), "pattern");

    fputs("<td>", out);
    if (!benchmark)
        return;
    put_linked_verdict(out, benchmark, anchors);
    if (json_is_false(json_object_get(benchmark, "values_checked")))
        detail = "values not checked";
    page_text(out, " <span class=dim>", detail, "</span>");
}

static json_t *object_at(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static void put_grid(FILE *out, const json_t *benchmarks, const json_t *anchors)
{
    json_t *rows = json_object(), *columns = json_object(), *benchmark, *row, *column;
    const char *name, *config;
    size_t position;

    json_array_foreach (benchmarks, position, benchmark) {
        config = get_text(benchmark, "config");
        if (config[0]) {
            object_at(columns, config);
            json_object_set(object_at(rows, get_text(benchmark, "benchmark")), config, benchmark);
        }
    }
    if (json_object_size(rows)) {
        fputs("<h2>By configuration</h2>\n<div class=scroll><table>\n<tr><th>benchmark", out);
        json_object_foreach (columns, config, column)
            page_text(out, "<th>", config, "");
        json_object_foreach (rows, name, row) {
            fputs("\n<tr><td>", out);
            put_markup(out, name);
            json_object_foreach (columns, config, column)
                put_grid_cell(out, json_object_get(row, config), anchors);
        }
        fputs("\n</table></div>\n", out);
    }
    json_decref(rows);
    json_decref(columns);
}

static void put_failures(FILE *out, const json_t *failures)
{
    size_t position, room = MAX_DETAILED;
    const json_t *benchmark;

    fputs(json_array_size(failures) ? "<h2>Failures</h2>\n" : "", out);
    json_array_foreach (failures, position, benchmark) {
        bool had_room = room > 0;

        fprintf(out, "<section id=f%zu>", position + 1);
        failure_put(out, benchmark, &room);
        fputs("</section>\n", out);
        if (had_room && room == 0)
            fputs("<p>To keep this page small, it has no more pictures or logs. Add <code>--html "
                  "FILE</code> to a <code>simverify diff</code> command to see its own.</p>\n",
                  out);
    }
}

static void put_changes(FILE *out, const json_t *report)
{
    const json_t *baseline = json_object_get(report, "baseline");
    json_t *rows = baseline_rows(report);

    page_text(out, "<h2>Since ", get_text(baseline, "path"), "</h2>\n");
    if (json_array_size(rows)) {
        json_array_insert_new(rows, 0, json_pack("[sss]", "change", "benchmark", "detail"));
        page_table(out, "lll", json_incref(rows));
    } else if (baseline) {
        fputs("<p>Nothing changed.</p>\n", out);
    }
    json_decref(rows);
}

static void put_list_row(FILE *out, const json_t *benchmark, const json_t *anchors, bool has_cycles)
{
    const json_t *log = json_object_get(benchmark, "log");
    char caveats[MESSAGE_SIZE];

    summary_caveats(benchmark, caveats);
    fputs("<tr><td>", out);
    put_markup(out, get_text(benchmark, "name"));
    fputs("<td>", out);
    put_linked_verdict(out, benchmark, anchors);
    fprintf(out, "<td class=r>%s<td class=r>%s", COUNT_CELL(benchmark, "compared"),
            COUNT_CELL(benchmark, "mismatches"));
    page_text(out, "<td class=r>", SHARE_CELL(benchmark, "tolerance_used"), "");
    if (has_cycles)
        fprintf(out, "<td class=r>%s<td class=r>%s", COUNT_CELL(log, "cycles"),
                REAL_CELL(log, "ipc"));
    fputs("<td class=dim>", out);
    put_markup(out, caveats);
    fputc('\n', out);
}

static void put_list(FILE *out, const json_t *benchmarks, const json_t *failures,
                     const json_t *anchors)
{
    const json_t *benchmark;
    bool has_cycles = false;
    size_t position;

    json_array_foreach (benchmarks, position, benchmark)
        has_cycles |= json_object_get(json_object_get(benchmark, "log"), "cycles") != NULL;
    fprintf(out,
            "<h2>All benchmarks</h2>\n<div class=scroll><table>\n<tr><th>benchmark<th>verdict"
            "<th class=r>values<th class=r>wrong<th class=r>tolerance used%s<th>notes\n",
            has_cycles ? "<th class=r>cycles<th class=r>IPC" : "");
    json_array_foreach (failures, position, benchmark)
        put_list_row(out, benchmark, anchors, has_cycles);
    json_array_foreach (benchmarks, position, benchmark)
        if (get_verdict(benchmark) == VERDICT_PASS)
            put_list_row(out, benchmark, anchors, has_cycles);
    fputs("</table></div>\n", out);
}

void html_write(FILE *out, const void *report)
{
    const json_t *benchmarks = json_object_get(report, "benchmarks");
    json_t *failures = explain_failures(report), *anchors = json_object(), *benchmark;
    char line[MESSAGE_SIZE];
    size_t position;

    json_array_foreach (failures, position, benchmark)
        set_count(anchors, get_text(benchmark, "name"), position + 1);
    summary_line(report, line);
    page_begin(out, line);
    fputs("<h1>", out);
    page_verdict(out, report);
    page_text(out, " &middot; ", line, "</h1>\n");
    page_text(out, "<p class=dim>simverify &middot; ", get_text(report, "manifest"), "</p>\n");
    page_text(out, "<p><b>", get_text(report, "reason"), "</b></p>\n");
    put_failures(out, failures);
    put_changes(out, report);
    put_grid(out, benchmarks, anchors);
    if (json_array_size(benchmarks))
        put_list(out, benchmarks, failures, anchors);
    fputs("</html>\n", out);
    json_decref(failures);
    json_decref(anchors);
}
