/* A suite in short, for a CI job's page or a comment on a change. */
#include <string.h>

#include "driver/report/report.h"
#include "driver/report/words.h"
#include "driver/system/text.h"

/* Together these keep it well under the 1 MiB that GitHub shows for a step. */
enum {
    MAX_ROWS = 50,
    MAX_CELL_BYTES = 600
};

/* In a code span nothing is markup, not even an address or a mention. */
static void put_code(FILE *out, const char *text, bool in_table)
{
    int fence = 1;

    if (strlen(text) > MAX_CELL_BYTES)
        text = permanent_printf("%.*s...", MAX_CELL_BYTES, text);

    char *escaped = text_escaped(text, false);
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
}

/* `kinds` has 'u' for a column of users' text. */
static void put_rows(FILE *out, const char *title, const char *heading, const char *kinds,
                     struct table rows)
{
    if (rows.count == 0)
        return;
    fprintf(out, "\n### %s\n\n| %s |\n", title, heading);
    for (size_t column = 0; kinds[column]; column++)
        fputs(kinds[column + 1] ? "|---" : "|---|\n", out);
    for (size_t line = 0; line < min_u64(rows.count, MAX_ROWS); line++) {
        for (size_t column = 0; kinds[column]; column++) {
            const char *text =
                column < rows.items[line].count ? rows.items[line].items[column] : "";

            fputs("| ", out);
            if (kinds[column] == 'u')
                put_code(out, text, true);
            else
                fputs(text, out);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    if (rows.count > MAX_ROWS)
        fprintf(out, "\nAnd %zu more, in report.html.\n", rows.count - MAX_ROWS);
}

static void put_problems(FILE *out, const struct suite_report *suite)
{
    struct table problems = {0}, failures = {0};
    struct map *named = suite->problems.count ? benchmarks_by_name(suite) : NULL;

    EACH (problem, suite->problems) {
        TABLE_ROW(&problems, problem->summary, problem_extent(problem), problem->quickest,
                  history_line(problem->first_bad, problem->last_good, suite));
        EACH (name, problem->benchmarks) {
            const struct benchmark_report *benchmark = *map_named(named, *name);
            const struct check_report *check = diagnosed_check(benchmark);

            TABLE_ROW(&failures, *name, verdict_word(benchmark), fault_word(benchmark),
                      check && benchmark->judgement.cause == CAUSE_VALUES
                          ? check->evidence
                          : benchmark->judgement.reason);
        }
    }
    put_rows(out, "Problems", "problem | extent | quickest | since", "uuuu", problems);
    put_rows(out, "Failures", "benchmark | verdict | cause | why", "u-uu", failures);
}

/* Each caveat once, with the benchmarks that have it. */
static void put_caveats(FILE *out, const struct suite_report *suite)
{
    struct map *holders = NEW(struct map, 0);
    struct strings distinct = {0};
    struct table rows = {0};

    EACH (benchmark, suite->benchmarks) {
        struct strings caveats = benchmark_caveats(benchmark);

        EACH (caveat, caveats) {
            const void **names = map_named(holders, *caveat);

            if (!*names) {
                *names = NEW(struct strings, 0);
                strings_add(&distinct, *caveat);
            }
            strings_add((struct strings *)*names, benchmark->name);
        }
    }
    EACH (caveat, distinct) {
        const struct strings *names = *map_named(holders, *caveat);

        TABLE_ROW(&rows, *caveat, count_cell(names->count), some_names(*names));
    }
    put_rows(out, "Notes", "note | count | benchmarks", "u-u", rows);
}

void markdown_write(FILE *out, const void *report)
{
    const struct suite_report *suite = report;
    struct table facts = run_rows(suite), changes = change_rows(suite->baseline);
    struct table suspects = suspect_rows(suite);

    fprintf(out, "## simverify: %s\n\n", verdict_names[suite->judgement.verdict]);
    if (suite->judgement.reason || suite->run.partial)
        put_code(out, summary_line(suite), false);
    else
        fputs(summary_line(suite), out);
    fputs("\n\n", out);
    EACH (fact, facts) {
        fprintf(out, "- %s: ", fact->items[0]);
        put_code(out, fact->items[fact->count - 1], false);
        fputc('\n', out);
    }
    if (suite->baseline && changes.count == 0)
        fputs("\nNothing changed since the baseline.\n", out);
    put_problems(out, suite);
    if (suspects.count)
        put_rows(out, "Suspect opcodes", strings_joined(suspects.items[0], " | "), "u--u",
                 (struct table){suspects.items + 1, suspects.count - 1});
    put_rows(out, "Since the baseline", "change | benchmark | detail", "-uu", changes);
    put_caveats(out, suite);
}
