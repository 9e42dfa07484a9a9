#include "driver/report/summary.h"

#include <inttypes.h>

#include "driver/report/explain.h"

bool summary_is_known_failure(const json_t *benchmark)
{
    return get_verdict(benchmark) == VERDICT_FAIL && get_text(benchmark, "known_failure")[0];
}

json_t *summary_report(const char *manifest, json_t *benchmarks, const char *problem)
{
    json_t *report = json_object(), *summary = json_object(), *benchmark;
    enum verdict verdict = VERDICT_PASS;
    uint64_t counts[VERDICT_ERROR + 1] = {0}, known = 0, unchecked = 0;
    size_t position;

    json_array_foreach (benchmarks, position, benchmark) {
        enum verdict own = get_verdict(benchmark);

        counts[own]++;
        unchecked +=
            own == VERDICT_PASS && json_is_false(json_object_get(benchmark, "values_checked"));
        if (summary_is_known_failure(benchmark))
            known++;
        else if (own > verdict)
            verdict = own;
    }
    for (size_t own = 0; own < COUNT_OF(counts); own++)
        set_count(summary, verdict_names[own], counts[own]);
    set_count(summary, "known_failures", known);
    set_count(summary, "values_not_checked", unchecked);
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
    const json_t *shard = json_object_get(report, "shard");
    uint64_t errors = get_count(summary, "error"), known = get_count(summary, "known_failures"),
             unchecked = get_count(summary, "values_not_checked");

    line[0] = '\0';
    append(line, MESSAGE_SIZE, "%" PRIu64 " passed, ", get_count(summary, "pass") - unchecked);
    if (unchecked)
        append(line, MESSAGE_SIZE, "%" PRIu64 " finished with values not checked, ", unchecked);
    append(line, MESSAGE_SIZE, "%" PRIu64 " failed, ", get_count(summary, "fail") - known);
    if (known)
        append(line, MESSAGE_SIZE, "%" PRIu64 " known failure%s, ", known, PLURAL(known));
    append(line, MESSAGE_SIZE, "%" PRIu64 " error%s", errors, PLURAL(errors));
    if (shard)
        append(line, MESSAGE_SIZE, " (shard %" PRIu64 " of %" PRIu64 " only)",
               get_count(shard, "index"), get_count(shard, "count"));
}

json_t *summary_caveat_list(const json_t *benchmark)
{
    json_t *caveats = json_array();
    const json_t *check;
    size_t position;

    json_array_extend(caveats, json_object_get(benchmark, "notes"));
    json_array_foreach (json_object_get(benchmark, "outputs"), position, check) {
        json_t *own = explain_caveats(check);

        json_array_extend(caveats, own);
        json_decref(own);
    }
    return caveats;
}

void summary_caveats(const json_t *benchmark, char text[MESSAGE_SIZE])
{
    json_t *caveats = summary_caveat_list(benchmark), *caveat;
    size_t position;

    text[0] = '\0';
    json_array_foreach (caveats, position, caveat)
        if (json_is_string(caveat))
            append(text, MESSAGE_SIZE, "%s%s", text[0] ? "; " : "", json_string_value(caveat));
    json_decref(caveats);
}
