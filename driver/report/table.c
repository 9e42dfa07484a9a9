#include "driver/report/table.h"

#include "driver/report/explain.h"
#include "driver/report/summary.h"
#include "driver/report/terminal.h"
#include "driver/support/text.h"

static void put_rows(FILE *out, const json_t *benchmarks)
{
    json_t *rows = json_array();
    const json_t *benchmark;
    size_t position;

    TABLE_ROW(rows, "benchmark", "verdict", "values", "wrong", "tolerance used");
    json_array_foreach (benchmarks, position, benchmark) {
        char caveats[MESSAGE_SIZE];

        summary_caveats(benchmark, caveats);
        TABLE_ROW(rows, get_text(benchmark, "name"), get_text(benchmark, "verdict"),
                  COUNT_CELL(benchmark, "compared"), COUNT_CELL(benchmark, "mismatches"),
                  SHARE_CELL(benchmark, "tolerance_used"), caveats);
    }
    put_table(out, 0, "lvrrrl", rows);
    fputc('\n', out);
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
        fputc('\n', out);
    }
    summary_line(report, line);
    put_coloured(out, get_verdict(report), get_text(report, "verdict"));
    fprintf(out, ": %s\n", line);
}
