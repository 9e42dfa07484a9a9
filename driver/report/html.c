/*
 * A suite as a page: the verdict, what changed, the problems, the grid, every benchmark, and then
 * each failure in detail. With N a benchmark's position, #gN is its cell, #bN its row and #fN its
 * failure; #pN is a problem.
 */
#include <math.h>

#include "driver/report/page.h"
#include "driver/report/report.h"
#include "driver/system/text.h"

/* Longer lists begin folded, so that the grid stays within a screen or two of the top. */
enum {
    MAX_OPEN_CHANGES = 8,
    MAX_OPEN_MEMBERS = 6
};

/* A pass that used this much of its tolerance may well fail with the next compiler. */
#define NEAR_LIMIT 0.8

struct page {
    FILE *out;
    const struct suite_report *suite;
    struct map *named;
    struct strings shared_caveats;
    bool has_grid;
};

static ptrdiff_t number_of(const struct page *page, const struct benchmark_report *benchmark)
{
    return benchmark - page->suite->benchmarks.items + 1;
}

static bool passes(const struct benchmark_report *benchmark)
{
    return benchmark->judgement.verdict == VERDICT_PASS;
}

static void put_header(const struct page *page)
{
    const struct suite_report *suite = page->suite;
    const char *line = summary_line(suite);
    struct table facts = run_rows(suite);
    FILE *out = page->out;

    page_begin(out, permanent_printf("%s: %s", verdict_names[suite->judgement.verdict], line));
    fputs("<h1>", out);
    page_verdict(out, &(struct benchmark_report){suite->judgement});
    page_text(out, " &middot; ", line, "</h1>\n");
    fputs("<table class=facts>\n", out);
    page_text(out, "<tr><td>manifest<td class=name>", suite->manifest, "\n");
    for (size_t i = 0; suite->manifest && i < facts.count; i++) {
        fprintf(out, "<tr><td>%s", facts.items[i].items[0]);
        page_text(out, "<td class=name>", facts.items[i].items[facts.items[i].count - 1], "\n");
    }
    page_text(out, "<tr><td>caveat<td class=name>", strings_joined(page->shared_caveats, "; "),
              "\n");
    fputs("</table>\n<nav class=dim>", out);
    fputs(page->has_grid ? "<a href=#grid>By configuration</a> " : "", out);
    fputs(suite->benchmarks.count ? "<a href=#all>All benchmarks</a>" : "", out);
    fputs("</nav>\n", out);
}

static void put_changes(const struct page *page)
{
    const struct baseline_report *baseline = page->suite->baseline;
    struct table changes = change_rows(baseline), rows = {0};
    struct strings counts = {0};
    size_t alike = 0;

    if (!baseline)
        return;
    page_text(page->out, "<h2>What changed</h2>\n<p class=dim>Since ", baseline_name(baseline),
              "</p>\n");
    if (changes.count == 0) {
        fputs("<p>Nothing changed.</p>\n", page->out);
        return;
    }
    TABLE_ROW(&rows, "change", "benchmark", "detail");
    EACH (change, changes) {
        *PUSH(rows) = *change;
        alike++;
        if (rows.count > changes.count || change[1].items[0] != change->items[0]) {
            strings_add(&counts, permanent_printf("%s: %zu", change->items[0], alike));
            alike = 0;
        }
    }
    fprintf(page->out, "<details%s><summary>%s</summary>",
            changes.count > MAX_OPEN_CHANGES ? "" : " open", strings_joined(counts, " &middot; "));
    page_table(page->out, "lnl", rows);
    fputs("</details>\n", page->out);
}

static void put_member(const struct page *page, const char *before, const char *name)
{
    fprintf(page->out, "%s<a href=#f%td>", before, number_of(page, *map_named(page->named, name)));
    page_text(page->out, "", name, "</a>");
}

static void put_problem(const struct page *page, const struct problem_report *problem)
{
    bool is_folded = problem->benchmarks.count > MAX_OPEN_MEMBERS;
    FILE *out = page->out;

    fprintf(out, "<article id=p%td>", problem - page->suite->problems.items + 1);
    page_text(out, "<h3>", problem->summary, "</h3>\n");
    page_text(out, is_folded ? "<details><summary>" : "<p>", problem_extent(problem),
              is_folded ? "</summary>" : ": ");
    EACH (name, problem->benchmarks)
        put_member(page, name == problem->benchmarks.items ? "" : ", ", *name);
    fputs(is_folded ? "</details>\n" : "</p>\n", out);
    page_text(out, "<p class=dim>",
              history_line(problem->first_bad, problem->last_good, page->suite), "</p>\n");
    if (problem->benchmarks.count > 1) {
        put_member(page, "<p>The quickest to reproduce it: ", problem->quickest);
        fputs("</p>\n", out);
    }
    fputs("</article>\n", out);
}

/* A failure leads to its detail, and a pass in the grid to its row. */
static void put_verdict(const struct page *page, const struct benchmark_report *benchmark,
                        bool in_grid)
{
    const char *word = fault_word(benchmark);
    ptrdiff_t number = number_of(page, benchmark);

    if (in_grid)
        fprintf(page->out, "<a id=g%td href=#%c%td>", number, passes(benchmark) ? 'b' : 'f',
                number);
    else if (!passes(benchmark))
        fprintf(page->out, "<a href=#f%td>", number);
    page_verdict(page->out, benchmark);
    fputs(in_grid || !passes(benchmark) ? "</a>" : "", page->out);
    if (in_grid && !word && !benchmark->values_checked)
        word = "values not checked";
    page_text(page->out, " <span class=dim>", word, "</span>");
    fputs(benchmark->flaky ? " <mark>flaky</mark>" : "", page->out);
}

/* Adds the name to the list if it is new. */
static void note_name(struct map *seen, struct strings *names, const char *name)
{
    const void **slot = map_named(seen, name);

    if (!*slot)
        strings_add(names, name);
    *slot = name;
}

static const char *cell_key(const char *row, const char *config)
{
    return permanent_printf("%s\n%s", row, config);
}

static void put_grid(const struct page *page)
{
    struct map *seen = permanent_array(3, sizeof *seen), *cells = &seen[2];
    struct strings rows = {0}, configs = {0};

    EACH (benchmark, page->suite->benchmarks) {
        const char *config = benchmark->config ? benchmark->config : "no configuration";
        const char *row = benchmark->row ? benchmark->row : benchmark->name;

        if (*map_named(cells, cell_key(row, config)))
            row = benchmark->name;
        note_name(&seen[0], &rows, row);
        note_name(&seen[1], &configs, config);
        *map_named(cells, cell_key(row, config)) = benchmark;
    }
    fputs("<h2 id=grid>By configuration</h2>\n<div class=scroll><table "
          "class=grid>\n<tr><th>benchmark",
          page->out);
    EACH (config, configs)
        page_text(page->out, "<th>", *config, "");
    EACH (row, rows) {
        page_text(page->out, "\n<tr><td class=name>", *row, "");
        EACH (config, configs) {
            const struct benchmark_report *benchmark = *map_named(cells, cell_key(*row, *config));

            fputs("<td>", page->out);
            if (benchmark)
                put_verdict(page, benchmark, true);
        }
    }
    fputs("\n</table></div>\n", page->out);
}

static void put_row(const struct page *page, const struct column *columns,
                    const struct benchmark_report *benchmark)
{
    fprintf(page->out, "<tr id=b%td><td>", number_of(page, benchmark));
    put_verdict(page, benchmark, false);
    if (passes(benchmark) && benchmark->tolerance_used >= NEAR_LIMIT)
        fputs(" <mark>near its limit</mark>", page->out);
    fputs("<td class=name>", page->out);
    put_markup(page->out, benchmark->name);
    for (const struct column *column = columns; column->cell; column++) {
        const char *cell = column->cell(benchmark);

        page_text(page->out, "<td class=r>", cell ? cell : "-", "");
    }
    fputs("<td class=dim>", page->out);
    put_markup(page->out, strings_joined(own_caveats(benchmark, page->shared_caveats), "; "));
    fputc('\n', page->out);
}

/* Failures come first, then the passes that are nearest to their limit, then the manifest's order.
 */
static int by_concern(const void *left, const void *right)
{
    const struct benchmark_report *const *pair[] = {left, right};
    double concern[2];

    for (int i = 0; i < 2; i++)
        concern[i] =
            passes(*pair[i]) ? fmin((*pair[i])->tolerance_used, 1) : 3 - is_known_failure(*pair[i]);
    if (concern[0] != concern[1])
        return concern[0] > concern[1] ? -1 : 1;
    return (*pair[0] > *pair[1]) - (*pair[0] < *pair[1]);
}

static void put_list(const struct page *page)
{
    const struct column *columns = columns_for(page->suite, true);
    LIST_OF(const struct benchmark_report *) sorted = {0};

    EACH (benchmark, page->suite->benchmarks)
        *PUSH(sorted) = benchmark;
    if (sorted.count == 0)
        return;
    qsort(sorted.items, sorted.count, sizeof *sorted.items, by_concern);
    fputs("<h2 id=all>All benchmarks</h2>\n<div class=scroll><table>\n<tr><th>verdict<th>benchmark",
          page->out);
    for (const struct column *column = columns; column->cell; column++)
        fprintf(page->out, "<th class=r>%s", column->heading);
    fputs("<th>notes\n", page->out);
    EACH (benchmark, sorted)
        put_row(page, columns, *benchmark);
    fputs("</table></div>\n", page->out);
}

static void put_failures(const struct page *page, const struct problem_report *problem)
{
    EACH (name, problem->benchmarks) {
        const struct benchmark_report *benchmark = *map_named(page->named, *name);
        ptrdiff_t number = number_of(page, benchmark);

        fprintf(page->out, "<section id=f%td>", number);
        page_failure(page->out, benchmark, page->suite);
        fprintf(page->out, "<nav class=dim>Back to: <a href=#p%td>its problem</a> ",
                problem - page->suite->problems.items + 1);
        if (page->has_grid)
            fprintf(page->out, "<a href=#g%td>the grid</a> ", number);
        fprintf(page->out, "<a href=#b%td>the list</a></nav></section>\n", number);
    }
}

void html_write(FILE *out, const void *report)
{
    const struct suite_report *suite = report;
    struct page page = {out, suite, benchmarks_by_name(suite), shared_caveats(suite)};

    EACH (benchmark, suite->benchmarks)
        page.has_grid |= benchmark->config != NULL;
    put_header(&page);
    put_changes(&page);
    if (suite->problems.count)
        fprintf(out, "<h2>%zu problem%s</h2>\n", suite->problems.count,
                PLURAL(suite->problems.count));
    EACH (problem, suite->problems)
        put_problem(&page, problem);
    if (suite->suspects.count) {
        fputs("<h2>Suspect opcodes</h2>\n", out);
        page_table(out, "lrrn", suspect_rows(suite));
    }
    if (page.has_grid)
        put_grid(&page);
    put_list(&page);
    fputs(suite->problems.count ? "<h2>Failures</h2>\n" : "", out);
    EACH (problem, suite->problems)
        put_failures(&page, problem);
    fputs("</html>\n", out);
}
