#include "driver/report/junit.h"

#include "driver/report/explain.h"
#include "driver/report/summary.h"
#include "driver/report/table.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* Jenkins shows the message and GitLab the text, so both are filled in. */
static void put_problem(FILE *out, const json_t *benchmark)
{
    /* A server would turn the build red for a failure, whatever the exit code. */
    bool is_known = summary_is_known_failure(benchmark);
    const char *element = is_known                                 ? "skipped"
                          : get_verdict(benchmark) == VERDICT_FAIL ? "failure"
                                                                   : "error";
    char *details;
    size_t size;
    FILE *text = must(open_memstream(&details, &size));

    explain_benchmark(text, benchmark);
    put_log_tail(text, json_object_get(benchmark, "log"));
    fclose(text);
    fprintf(out, "   <%s message=\"", element);
    fputs(is_known ? "known failure: " : "", out);
    put_markup(out, get_text(benchmark, is_known ? "known_failure" : "reason"));
    fputs("\">", out);
    put_markup(out, must(details));
    fprintf(out, "</%s>\n", element);
    free(details);
}

static void put_case(FILE *out, const char *name, const json_t *benchmark)
{
    char caveats[MESSAGE_SIZE];

    fputs("  <testcase classname=\"simverify\" name=\"", out);
    put_markup(out, name);
    fprintf(out, "\" time=\"%.3f\">\n", get_real(benchmark, "seconds"));
    if (get_verdict(benchmark) != VERDICT_PASS)
        put_problem(out, benchmark);
    summary_caveats(benchmark, caveats);
    if (caveats[0]) {
        fputs("   <system-out>", out);
        put_markup(out, caveats);
        fputs("</system-out>\n", out);
    }
    fputs("  </testcase>\n", out);
}

void junit_write(FILE *out, const void *report)
{
    const json_t *benchmarks = json_object_get(report, "benchmarks"), *benchmark;
    const json_t *summary = json_object_get(report, "summary");
    /* A problem with the suite itself gets a case, or the server would show nothing wrong. */
    bool has_problem = json_object_get(report, "reason") != NULL;
    bool is_error = has_problem && get_verdict(report) == VERDICT_ERROR;
    size_t position, known = get_count(summary, "known_failures");

    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            " <testsuite name=\"simverify\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            json_array_size(benchmarks) + has_problem,
            (size_t)get_count(summary, "fail") - known + (has_problem && !is_error),
            (size_t)get_count(summary, "error") + is_error, known);
    if (has_problem)
        put_case(out, "(the suite)", report);
    json_array_foreach (benchmarks, position, benchmark)
        put_case(out, get_text(benchmark, "name"), benchmark);
    fputs(" </testsuite>\n</testsuites>\n", out);
}
