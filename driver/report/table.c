/* A suite on the terminal. What matters most comes last, where it stays in view. */
#include <string.h>

#include "driver/report/report.h"
#include "driver/report/words.h"
#include "driver/system/text.h"

enum {
    MAX_EXPLAINED = 12, /* With more failures than this, one speaks for each problem. */
    MAX_CHANGES = 30
};

static void add_row(struct table *rows, const struct column *columns,
                    const struct benchmark_report *benchmark, struct strings shared)
{
    struct strings *row = PUSH(*rows), own = own_caveats(benchmark, shared);

    strings_add(row, benchmark->name);
    strings_add(row, verdict_names[benchmark->judgement.verdict]);
    for (const struct column *column = columns; column->cell; column++) {
        const char *cell = column->cell(benchmark);

        strings_add(row, cell ? cell : "-");
    }
    if (own.count)
        strings_add(row, strings_joined(own, "; "));
}

static void put_benchmarks(FILE *out, const struct suite_report *suite)
{
    const struct column *columns = columns_for(suite, false);
    struct strings shared = shared_caveats(suite);
    const char *alignment = "lv";
    struct table rows = {0};

    TABLE_ROW(&rows, "benchmark", "verdict");
    for (const struct column *column = columns; column->cell; column++) {
        strings_add(rows.items, column->heading);
        alignment = permanent_printf("%sr", alignment);
    }
    EACH (benchmark, suite->benchmarks)
        add_row(&rows, columns, benchmark, shared);
    put_table(out, 0, permanent_printf("%sl", alignment), rows);
    EACH (caveat, shared)
        put_line(out, 0, "all: ", *caveat);
    fputc('\n', out);
}

static void put_changes(FILE *out, const struct baseline_report *baseline)
{
    struct table rows = change_rows(baseline);
    size_t count = rows.count;

    fputs("since ", out);
    put_text(out, baseline_name(baseline));
    fputs(count ? ":\n" : ": no change\n", out);
    rows.count = min_u64(count, MAX_CHANGES);
    put_table(out, 2, "lll", rows);
    if (count > rows.count)
        fprintf(out, "  and %zu more, in report.html\n", count - rows.count);
    fputc('\n', out);
}

static void put_failure(FILE *out, const struct benchmark_report *benchmark)
{
    enum verdict verdict = benchmark->judgement.verdict;

    put_text(out, benchmark->name);
    fputs(": ", out);
    put_coloured(out, verdict, verdict_names[verdict]);
    fputc('\n', out);
    benchmark_explain(out, benchmark);
    fputc('\n', out);
}

static void put_problems(FILE *out, const struct suite_report *suite)
{
    size_t failures = suite->benchmarks.count - suite->summary.verdicts[VERDICT_PASS];
    struct map *named = suite->problems.count ? benchmarks_by_name(suite) : NULL;

    EACH (problem, suite->problems)
        EACH (name, problem->benchmarks)
            if (failures <= MAX_EXPLAINED || strcmp(*name, problem->quickest) == 0)
                put_failure(out, *map_named(named, *name));
    EACH (problem, suite->problems) {
        fprintf(out, "problem %td of %zu", problem - suite->problems.items + 1,
                suite->problems.count);
        put_line(out, 0, ": ", problem->summary);
        put_line(
            out, 2, "",
            permanent_printf("%s: %s", problem_extent(problem), some_names(problem->benchmarks)));
        put_line(out, 2, "", history_line(problem->first_bad, problem->last_good, suite));
        put_line(out, 2, "the quickest to reproduce it: ",
                 problem->benchmarks.count > 1 ? problem->quickest : NULL);
    }
    fputs(suite->problems.count ? "\n" : "", out);
}

void suite_print(FILE *out, const struct suite_report *suite)
{
    enum verdict verdict = suite->judgement.verdict;

    if (suite->benchmarks.count == 0)
        return;
    put_benchmarks(out, suite);
    if (suite->baseline)
        put_changes(out, suite->baseline);
    put_problems(out, suite);
    put_table(out, 0, "lrrl", suspect_rows(suite));
    fputs(suite->suspects.count ? "\n" : "", out);
    put_table(out, 0, "ll", run_rows(suite));
    put_coloured(out, verdict, verdict_names[verdict]);
    put_line(out, 0, ": ", summary_line(suite));
}
