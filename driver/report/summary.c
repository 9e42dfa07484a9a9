#include "driver/report/summary.h"

#include <inttypes.h>

#include "driver/report/explain.h"

json_t *summary_report(const char *manifest, json_t *benchmarks, const char *problem)
{
    json_t *report = json_object(), *summary = json_object(), *benchmark;
    enum verdict verdict = VERDICT_PASS;
    uint64_t counts[VERDICT_ERROR + 1] = {0};
    size_t position;

    json_array_foreach (benchmarks, position, benchmark) {
        enum verdict own = get_verdict(benchmark);

        counts[own]++;
        verdict = own > verdict ? own : verdict;
    }
    for (size_t own = 0; own < COUNT_OF(counts); own++)
        set_count(summary, verdict_names[own], counts[own]);
    if (!problem && json_array_size(benchmarks) == 0)
        problem = "no benchmark was checked";
    set_verdict(report, problem ? VERDICT_ERROR : verdict, problem);
    set_text(report, "manifest", manifest);
    json_object_set_new(report, "summary", summary);
    json_object_set_new(report, "benchmarks", benchmarks);
    return json_document(report);
}

void summary_line(const json_t *report, char line[MESSAGE_SIZE])
{
    const json_t *summary = json_object_get(report, "summary");
    uint64_t errors = get_count(summary, "error");

    snprintf(line, MESSAGE_SIZE, "%" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64 " error%s",
             get_count(summary, "pass"), get_count(summary, "fail"), errors, PLURAL(errors));
}

static void append_all(const json_t *caveats, char text[MESSAGE_SIZE])
{
    const json_t *caveat;
    size_t position;

    json_array_foreach (caveats, position, caveat)
        if (json_is_string(caveat))
            append(text, MESSAGE_SIZE, "%s%s", text[0] ? "; " : "", json_string_value(caveat));
}

void summary_caveats(const json_t *benchmark, char text[MESSAGE_SIZE])
{
    const json_t *check;
    size_t position;

    text[0] = '\0';
    append_all(json_object_get(benchmark, "notes"), text);
    json_array_foreach (json_object_get(benchmark, "outputs"), position, check) {
        json_t *caveats = explain_caveats(check);

        append_all(caveats, text);
        json_decref(caveats);
    }
}
