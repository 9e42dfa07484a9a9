/* A suite as JUnit XML, for CI servers. */
#include <inttypes.h>

#include "driver/report/report.h"
#include "driver/report/words.h"
#include "driver/system/text.h"

/* Jenkins shows the message and GitLab the text, so both are filled in. */
static void put_failure(FILE *out, const struct benchmark_report *benchmark,
                        const struct suite_report *suite, const struct problem_report *problem)
{
    /* A server would turn the build red for a failure, whatever the exit code. */
    bool is_known = is_known_failure(benchmark);
    const char *element = is_known                                       ? "skipped"
                          : benchmark->judgement.verdict == VERDICT_FAIL ? "failure"
                                                                         : "error";
    char *details;
    size_t size;
    FILE *text = must(open_memstream(&details, &size));

    benchmark_explain(text, benchmark);
    if (problem)
        put_line(text, 2, "problem: ",
                 permanent_printf("%s (%s)", problem->summary, problem_extent(problem)));
    put_line(text, 2, "", history_line(benchmark->first_bad, benchmark->last_good, suite));
    fclose(text);
    fprintf(out, "   <%s message=\"%s", element, is_known ? "known failure: " : "");
    put_markup(out, is_known ? benchmark->known_failure : benchmark->judgement.reason);
    if (!is_known && benchmark->judgement.cause)
        fprintf(out, "\" type=\"%s", cause_names[benchmark->judgement.cause]);
    fputs("\">", out);
    put_markup(out, must(details));
    fprintf(out, "</%s>\n", element);
    free(details);
}

static void put_case(FILE *out, const struct benchmark_report *benchmark,
                     const struct suite_report *suite, const struct problem_report *problem)
{
    struct strings caveats = benchmark_caveats(benchmark);

    fputs("  <testcase classname=\"simverify\" name=\"", out);
    put_markup(out, benchmark->name);
    fprintf(out, "\" time=\"%.3f\">\n", benchmark->seconds);
    if (benchmark->judgement.verdict != VERDICT_PASS)
        put_failure(out, benchmark, suite, problem);
    if (caveats.count) {
        fputs("   <system-out>", out);
        put_markup(out, strings_joined(caveats, "; "));
        fputs("</system-out>\n", out);
    }
    fputs("  </testcase>\n", out);
}

static void put_properties(FILE *out, const struct suite_report *suite)
{
    struct table facts = run_rows(suite);

    EACH (problem, suite->problems)
        TABLE_ROW(&facts, permanent_printf("problem %td", problem - suite->problems.items + 1),
                  permanent_printf("%s (%s)", problem->summary, problem_extent(problem)));
    fputs("  <properties>\n", out);
    EACH (fact, facts) {
        fprintf(out, "   <property name=\"%s\" value=\"", fact->items[0]);
        put_markup(out, fact->items[fact->count - 1]);
        fputs("\"/>\n", out);
    }
    fputs("  </properties>\n", out);
}

void junit_write(FILE *out, const void *report)
{
    const struct suite_report *suite = report;
    const struct summary_report *summary = &suite->summary;
    /* A fault of the suite itself gets a case, or the server would show nothing wrong. */
    enum verdict own = suite->judgement.reason ? suite->judgement.verdict : VERDICT_PASS;
    struct map *problems = NEW(struct map, 0);

    EACH (problem, suite->problems)
        EACH (name, problem->benchmarks)
            *map_named(problems, *name) = problem;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            " <testsuite name=\"simverify\" tests=\"%zu\" failures=\"%" PRIu64
            "\" errors=\"%" PRIu64 "\" skipped=\"%" PRIu64 "\">\n",
            suite->benchmarks.count + (own != VERDICT_PASS),
            summary->verdicts[VERDICT_FAIL] - summary->known_failures + (own == VERDICT_FAIL),
            summary->verdicts[VERDICT_ERROR] + (own == VERDICT_ERROR), summary->known_failures);
    put_properties(out, suite);
    if (own != VERDICT_PASS)
        put_case(out, &(struct benchmark_report){suite->judgement, "(the suite)"}, suite, NULL);
    EACH (benchmark, suite->benchmarks)
        put_case(out, benchmark, suite,
                 benchmark->judgement.verdict ? *map_named(problems, benchmark->name) : NULL);
    fputs(" </testsuite>\n</testsuites>\n", out);
}
