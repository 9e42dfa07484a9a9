#include "driver/report/markdown.h"

#include <stdlib.h>
#include <string.h>

#include "driver/report/baseline.h"
#include "driver/report/explain.h"
#include "driver/report/summary.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

/* Together these keep it well under the 1 MiB that GitHub shows for a step. */
enum {
    MAX_ROWS = 50,
    MAX_CELL_BYTES = 600
};

/* In a code span nothing is markup, not even an address or a mention. */
static void put_code(FILE *out, const char *text, bool in_table)
{
    char *cut = NULL, *escaped;
    int fence = 1;

    if (strlen(text) > MAX_CELL_BYTES && asprintf(&cut, "%.*s...", MAX_CELL_BYTES, text) > 0)
        text = cut;
    escaped = text_escaped(text, false);
    for (const char *at = escaped; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = (int)max_u64((uint64_t)fence, strspn(at, "`") + 1);
    for (int side = 0; side < 2 && escaped[0]; side++) {
        for (int i = 0; i < fence; i++)
            fputc('`', out);
        for (const char *at = escaped; side == 0 && *at; at++)
            fprintf(out, "%s%s%c%s", at == escaped ? " " : "", *at == '|' && in_table ? "\\" : "",
                    *at, at[1] ? "" : " ");
    }
    free(escaped);
    free(cut);
}

/* The first row is the heading. `kinds` has 'u' for a column of users' text. Releases the rows. */
static void put_rows(FILE *out, const char *title, const char *kinds, json_t *rows)
{
    size_t count = json_array_size(rows) - 1;

    if (count)
        fprintf(out, "\n### %s\n\n", title);
    for (size_t line = 0; count && line <= min_u64(count, MAX_ROWS); line++) {
        for (size_t column = 0; kinds[column]; column++) {
            const char *text =
                json_string_value(json_array_get(json_array_get(rows, line), column));

            fputs("| ", out);
            if (text && line && kinds[column] == 'u')
                put_code(out, text, true);
            else if (text)
                fputs(text, out);
            fputc(' ', out);
        }
        fputs("|\n", out);
        for (size_t column = 0; line == 0 && kinds[column]; column++)
            fputs(kinds[column + 1] ? "|---" : "|---|\n", out);
    }
    if (count > MAX_ROWS)
        fprintf(out, "\nAnd %zu more, in report.html.\n", count - MAX_ROWS);
    json_decref(rows);
}

static void put_failures(FILE *out, const json_t *report)
{
    json_t *rows = json_array(), *failures = explain_failures(report), *benchmark;
    size_t position;

    TABLE_ROW(rows, "benchmark", "verdict", "pattern", "why");
    json_array_foreach (failures, position, benchmark) {
        const json_t *check = explain_diagnosed_check(benchmark);

        TABLE_ROW(rows, get_text(benchmark, "name"), explain_verdict(benchmark),
                  get_text(check, "pattern"),
                  check ? get_text(check, "evidence") : get_text(benchmark, "reason"));
    }
    put_rows(out, "Failures", "u-uu", rows);
    json_decref(failures);
}

/* Each caveat once, with the benchmarks that have it. */
static void put_caveats(FILE *out, const json_t *report)
{
    json_t *rows = json_array(), *holders = json_object(), *benchmark, *names, *item;
    const char *caveat;
    size_t position, at;

    json_array_foreach (json_object_get(report, "benchmarks"), position, benchmark) {
        json_t *caveats = summary_caveat_list(benchmark);

        json_array_foreach (caveats, at, item)
            if (json_is_string(item))
                json_array_append_new(list_at(holders, json_string_value(item)),
                                      json_text(get_text(benchmark, "name")));
        json_decref(caveats);
    }
    TABLE_ROW(rows, "note", "count", "benchmarks");
    json_object_foreach (holders, caveat, names) {
        char list[MESSAGE_SIZE] = "", count[COUNT_TEXT_SIZE];

        json_array_foreach (names, at, item)
            append(list, sizeof list, "%s%s", at ? ", " : "", json_string_value(item));
        TABLE_ROW(rows, caveat, count_text(json_array_size(names), count), list);
    }
    put_rows(out, "Notes", "u-u", rows);
    json_decref(holders);
}

void markdown_write(FILE *out, const void *report)
{
    json_t *changes = baseline_rows(report);
    char line[MESSAGE_SIZE];

    summary_line(report, line);
    fprintf(out, "## simverify: %s\n\n%s\n", verdict_names[get_verdict(report)], line);
    if (json_object_get(report, "reason")) {
        fputs("\nReason: ", out);
        put_code(out, get_text(report, "reason"), false);
        fputc('\n', out);
    }
    put_failures(out, report);
    if (json_object_get(report, "baseline") && json_array_size(changes) == 0)
        fputs("\nNothing changed since the baseline.\n", out);
    json_array_insert_new(changes, 0, json_pack("[sss]", "change", "benchmark", "detail"));
    put_rows(out, "Since the baseline", "-uu", changes);
    put_caveats(out, report);
}
