#include "driver/report/table.h"

#include <string.h>

#include "driver/report/explain.h"
#include "driver/report/summary.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

enum {
    TAIL_LINES = 5
};

static bool holds(const json_t *list, const json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

/* The caveats that every one of several benchmarks has. They are said once, under the table. */
static json_t *shared_caveats(const json_t *benchmarks)
{
    size_t count = json_array_size(benchmarks);
    json_t *shared = summary_caveat_list(count > 1 ? json_array_get(benchmarks, 0) : NULL);

    for (size_t position = 1; position < count && json_array_size(shared); position++) {
        json_t *own = summary_caveat_list(json_array_get(benchmarks, position));

        for (size_t i = json_array_size(shared); i-- > 0;)
            if (!holds(own, json_array_get(shared, i)))
                json_array_remove(shared, i);
        json_decref(own);
    }
    return shared;
}

static void add_row(json_t *rows, const json_t *benchmark, const json_t *shared)
{
    json_t *caveats = summary_caveat_list(benchmark), *caveat;
    char text[MESSAGE_SIZE] = "";
    size_t position;

    json_array_foreach (caveats, position, caveat)
        if (json_is_string(caveat) && !holds(shared, caveat))
            append(text, sizeof text, "%s%s", text[0] ? "; " : "", json_string_value(caveat));
    json_decref(caveats);
    TABLE_ROW(rows, get_text(benchmark, "name"), get_text(benchmark, "verdict"),
              COUNT_CELL(benchmark, "compared"), COUNT_CELL(benchmark, "mismatches"),
              SHARE_CELL(benchmark, "tolerance_used"), text);
}

static void put_rows(FILE *out, const json_t *benchmarks)
{
    json_t *rows = json_array(), *shared = shared_caveats(benchmarks), *item;
    size_t position;

    TABLE_ROW(rows, "benchmark", "verdict", "values", "wrong", "tolerance used");
    json_array_foreach (benchmarks, position, item)
        add_row(rows, item, shared);
    put_table(out, 0, "lvrrrl", rows);
    json_array_foreach (shared, position, item) {
        if (json_is_string(item)) {
            fputs("all: ", out);
            put_text(out, json_string_value(item));
            fputc('\n', out);
        }
    }
    json_decref(shared);
    fputc('\n', out);
}

void put_log_tail(FILE *out, const json_t *log)
{
    const char *tail = get_text(log, "reason")[0] ? get_text(log, "tail") : "";
    char *lines = must(strdup(tail)), *rest = lines, *shown[TAIL_LINES];
    size_t count = 0;

    for (char *line; (line = strsep(&rest, "\n"));)
        if (line[0])
            shown[count++ % TAIL_LINES] = line;
    for (size_t i = count - min_u64(count, TAIL_LINES); i < count; i++) {
        fputs("  | ", out);
        put_text(out, shown[i % TAIL_LINES]);
        fputc('\n', out);
    }
    free(lines);
}

void table_print(FILE *out, const json_t *report)
{
    const json_t *benchmarks = json_object_get(report, "benchmarks"), *benchmark;
    char line[MESSAGE_SIZE];
    size_t position;

    if (json_array_size(benchmarks) == 0)
        return;
    put_rows(out, benchmarks);
    json_array_foreach (benchmarks, position, benchmark) {
        if (get_verdict(benchmark) == VERDICT_PASS)
            continue;
        put_text(out, get_text(benchmark, "name"));
        fputs(": ", out);
        put_coloured(out, get_verdict(benchmark), get_text(benchmark, "verdict"));
        fputc('\n', out);
        explain_benchmark(out, benchmark);
        put_log_tail(out, json_object_get(benchmark, "log"));
        fputc('\n', out);
    }
    summary_line(report, line);
    put_coloured(out, get_verdict(report), get_text(report, "verdict"));
    fprintf(out, ": %s\n", line);
}
