#include "driver/result/result.h"

#include <stdarg.h>

#include "driver/system/permanent.h"

const char *const check_names[CHECK_KIND_COUNT] = {"values", "log", "completion"};

void judge(struct judgement *judgement, enum cause cause, const char *format, ...)
{
    char reason[2 * MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (cause_verdict(cause) > judgement->verdict)
        *judgement = (struct judgement){cause_verdict(cause), cause, permanent_text(reason)};
}

void judge_like(struct judgement *judgement, const struct judgement *other)
{
    if (other->verdict > judgement->verdict)
        *judgement = *other;
}

void judge_status(struct judgement *judgement, enum status status, const struct error *error)
{
    if (status == STATUS_OK)
        return;
    /* The status outranks the cause, which a caller may have left as it was. */
    if (status == STATUS_BAD_DATA)
        judge(judgement, error->cause ? error->cause : CAUSE_MALFORMED, "%s", error->message);
    else
        judge(judgement, error->cause == CAUSE_BAD_GOLDEN ? CAUSE_BAD_GOLDEN : CAUSE_SETUP, "%s",
              error->message);
}

bool is_known_failure(const struct benchmark_report *benchmark)
{
    return benchmark->judgement.verdict == VERDICT_FAIL && benchmark->known_failure &&
           !benchmark->not_run;
}

const struct check_report *diagnosed_check(const struct benchmark_report *benchmark)
{
    EACH (check, benchmark->outputs)
        if (check->pattern)
            return check;
    return NULL;
}

const char *fault_word(const struct benchmark_report *benchmark)
{
    const struct check_report *check = diagnosed_check(benchmark);
    enum cause cause = benchmark->judgement.cause;

    return check && cause == CAUSE_VALUES ? check->pattern : cause ? cause_names[cause] : NULL;
}

bool is_unexcused(const struct benchmark_report *benchmark)
{
    return benchmark->judgement.verdict != VERDICT_PASS && !is_known_failure(benchmark);
}

struct map *benchmarks_by_name(const struct suite_report *suite)
{
    struct map *named = NEW(struct map, 0);

    EACH (benchmark, suite->benchmarks)
        *map_named(named, benchmark->name) = benchmark;
    return named;
}

/* The keys. Scripts and stored reports rely on them, so one may be added but never changed. */
/* clang-format off */

struct bare_result {
    struct judgement judgement;
};

#define OWNER struct bare_result
SCHEMA(judgement_schema, JUDGEMENT_MEMBERS);
#undef OWNER

#define OWNER struct example_report
static SCHEMA(example_schema,
    {VALUE("index", index)},
    {VALUE("position", position)},
    {VALUE("golden", golden)},
    {VALUE("output", output)},
    {VALUE("error", error), ONLY_IF(is_measured)},
    {VALUE("limit", limit), ONLY_IF(is_measured)});
#undef OWNER

#define OWNER struct field_report
static SCHEMA(field_schema,
    {VALUE("name", name), REQUIRED},
    JUDGEMENT_MEMBERS,
    {VALUE("compared", compared)},
    {VALUE("mismatches", mismatches)},
    {VALUE("golden_type", golden_type)},
    {VALUE("output_type", output_type)},
    {VALUE("shape", shape), ONLY_IF(is_paired)},
    {VALUE("tolerance", tolerance)},
    {VALUE("outliers", outliers), OPTIONAL},
    {VALUE("max_abs_error", largest[MEASURE_ABS].error), ONLY_IF(is_measured)},
    {VALUE("max_abs_index", largest[MEASURE_ABS].index), ONLY_IF(largest[MEASURE_ABS].has_index)},
    {VALUE("max_rel_error", largest[MEASURE_REL].error), ONLY_IF(is_measured)},
    {VALUE("max_rel_index", largest[MEASURE_REL].index), ONLY_IF(largest[MEASURE_REL].has_index)},
    {VALUE("max_ulp_error", max_ulps), ONLY_IF(is_measured)},
    {VALUE("max_ulp_index", largest[MEASURE_ULP].index), ONLY_IF(largest[MEASURE_ULP].has_index)},
    {VALUE("shows_ulps", shows_ulps), OPTIONAL},
    {VALUE("rms_error", rms_error), ONLY_IF(is_measured)},
    {VALUE("tolerance_used", tolerance_used), ONLY_IF(is_measured)},
    {VALUE("total_error", whole[WHOLE_TOTAL].error), ONLY_IF(whole[WHOLE_TOTAL].has_bound)},
    {VALUE("mean_error", whole[WHOLE_MEAN].error), ONLY_IF(whole[WHOLE_MEAN].has_bound)},
    {VALUE("l2_error", whole[WHOLE_L2].error), ONLY_IF(whole[WHOLE_L2].has_bound)},
    {POINTER("worst", worst, example_schema)},
    {LIST("first", first, example_schema), OPTIONAL},
    {VALUE("pattern", pattern)},
    {VALUE("evidence", evidence)});
#undef OWNER

#define OWNER struct map_report
static SCHEMA(map_schema,
    {VALUE("height", height)},
    {VALUE("width", width)},
    {VALUE("folded", folded)},
    {VALUE("cells", cells)});
#undef OWNER

#define OWNER struct histogram_report
static SCHEMA(histogram_schema,
    {VALUE("absolute", absolute)},
    {VALUE("first_decade", first_decade)},
    {VALUE("equal", equal)},
    {VALUE("decades", decades)},
    {VALUE("unmeasured", unmeasured)});
#undef OWNER

#define OWNER struct diagnosis_report
static SCHEMA(diagnosis_schema,
    {VALUE("field", field), REQUIRED},
    {VALUE("owner", owner)},
    {VALUE("trait", trait)},
    {POINTER("map", map, map_schema)},
    {POINTER("histogram", histogram, histogram_schema)},
    {LIST("worst", worst, example_schema), OPTIONAL});
#undef OWNER

#define OWNER struct provenance
SCHEMA(provenance_schema,
    {VALUE("date", date)},
    {VALUE("command", command)},
    {VALUE("device", device)},
    {VALUE("host", host)},
    {VALUE("note", note)});
#undef OWNER

#define OWNER struct first_wrong
static SCHEMA(first_wrong_schema,
    {VALUE("launch", launch), OPTIONAL},
    {VALUE("copy", copy), OPTIONAL},
    {VALUE("after_launch", after_launch), OPTIONAL},
    {VALUE("kernel", kernel)},
    {VALUE("shape", shape)},
    {VALUE("argument", argument)},
    {VALUE("member", member)},
    {VALUE("field", field)},
    {VALUE("reached_host", reached_host), ONLY_IF(knows_host)},
    {VALUE("sequel", sequel)},
    {VALUE("advice", advice), OPTIONAL},
    {VALUE("command", command)});
#undef OWNER

static const char *const finding_names[FINDING_COUNT] = {"none", "right", "unfinished", "wrong"};

#define OWNER struct kernel_report
static SCHEMA(kernel_schema,
    {VALUE("name", name), REQUIRED},
    {VALUE("launches", launches)},
    {VALUE("wrong_launches", wrong_launches)},
    {WORD("finding", finding, finding_names, FINDING_COUNT)},
    {VALUE("opcodes", opcodes)});
#undef OWNER

static const char *const mode_names[CAPTURE_MODE_COUNT] = {
    "full", "results", "golden-uploads", "follow"};

#define OWNER struct check_report
SCHEMA(check_schema,
    JUDGEMENT_MEMBERS,
    {VALUE("golden", golden)},
    {VALUE("output", output)},
    {VALUE("reader", reader)},
    {VALUE("compared", compared)},
    {VALUE("mismatches", mismatches)},
    {VALUE("outliers", outliers), OPTIONAL},
    {VALUE("tolerance_used", tolerance_used)},
    {VALUE("command", command)},
    {LIST("fields", fields, field_schema), DETAIL},
    {VALUE("fields_omitted", fields_omitted), OPTIONAL},
    {VALUE("excluded", excluded), OPTIONAL},
    {VALUE("excluded_count", excluded_count), OPTIONAL},
    {VALUE("notes", notes), OPTIONAL},
    {VALUE("pattern", pattern)},
    {VALUE("evidence", evidence)},
    {POINTER("diagnosis", diagnosis, diagnosis_schema), DETAIL},
    {POINTER("provenance", provenance, provenance_schema)},
    {WORD("capture", capture_mode, mode_names, CAPTURE_MODE_COUNT), ONLY_IF(is_capture)},
    {VALUE("launches", launches), ONLY_IF(is_capture)},
    {VALUE("launches_judged", judges_launches), ONLY_IF(is_capture)},
    {VALUE("can_follow", can_follow), OPTIONAL},
    {POINTER("first_wrong", first_wrong, first_wrong_schema)},
    {VALUE("wrong_launches", wrong_launches), ONLY_IF(is_capture)},
    {LIST("kernels", kernels, kernel_schema), OPTIONAL});
#undef OWNER

#define OWNER struct log_report
SCHEMA(log_schema,
    {VALUE("path", path)},
    {WORD("verdict", judgement.verdict, verdict_names, COUNT_OF(verdict_names))},
    {WORD("cause", judgement.cause, cause_names, CAUSE_COUNT), OPTIONAL},
    {WORD("run", run, run_state_names, RUN_SELF_CHECK_FAILED + 1), ONLY_IF(is_read)},
    {VALUE("reason", judgement.reason)},
    {VALUE("self_check_passed", self_check_passed), ONLY_IF(is_read)},
    {VALUE("trace_mode", trace_mode), ONLY_IF(is_read)},
    {VALUE("simulator", simulator)},
    {VALUE("simulator_version", build)},
    {VALUE("at_instruction_limit", at_instruction_limit), OPTIONAL},
    {VALUE("kernel", kernel)},
    {VALUE("evidence", evidence)},
    {VALUE("kernels", kernels), ONLY_IF(has_kernels)},
    {VALUE("cycles", cycles), ONLY_IF(has_cycles)},
    {VALUE("instructions", instructions), ONLY_IF(has_statistics)},
    {VALUE("ipc", ipc), ONLY_IF(has_statistics)},
    {VALUE("tail", tail)});
#undef OWNER

static const char *const role_names[FILE_ROLE_COUNT] = {
    "output", "stale-output", "log", "golden", "other", "earlier-log"};

#define OWNER struct file_stamp
static SCHEMA(stamp_schema,
    {VALUE("path", path), REQUIRED, IS_PATH},
    {WORD("role", role, role_names, FILE_ROLE_COUNT)},
    {VALUE("modified_ns", modified)});
#undef OWNER

#define OWNER struct pattern_stamp
static SCHEMA(pattern_stamp_schema,
    {VALUE("pattern", pattern), REQUIRED, IS_PATH},
    {VALUE("files", files)},
    {VALUE("folders", folders)});
#undef OWNER

#define OWNER struct milestone
static SCHEMA(milestone_schema,
    {VALUE("id", id)},
    {VALUE("started", started)},
    {VALUE("simulator", simulator)},
    {VALUE("run_seconds", run_seconds), OPTIONAL});
#undef OWNER

#define OWNER struct benchmark_report
SCHEMA(benchmark_schema,
    {VALUE("name", name), REQUIRED},
    {VALUE("benchmark", row)},
    {VALUE("config", config)},
    {VALUE("tags", tags), OPTIONAL},
    {WORD("check", check, check_names, CHECK_KIND_COUNT)},
    {VALUE("values_checked", values_checked)},
    {VALUE("known_failure", known_failure)},
    {VALUE("notes", notes)},
    JUDGEMENT_MEMBERS,
    {VALUE("not_run", not_run), OPTIONAL},
    {VALUE("command", command)},
    {LIST("outputs", outputs, check_schema), ONLY_IF(has_outputs)},
    {VALUE("compared", compared), ONLY_IF(has_outputs)},
    {VALUE("mismatches", mismatches), ONLY_IF(has_outputs)},
    {VALUE("tolerance_used", tolerance_used), ONLY_IF(has_values)},
    {VALUE("fresh_since", fresh_since)},
    {VALUE("simulator", simulator)},
    {VALUE("started_ns", started), OPTIONAL},
    {VALUE("exit_code", exit_code), ONLY_IF(has_record)},
    {VALUE("run_seconds", run_seconds), ONLY_IF(has_record)},
    {VALUE("timed_out", timed_out), OPTIONAL},
    {POINTER("log", log, log_schema)},
    {VALUE("flaky", flaky)},
    {POINTER("first_bad", first_bad, milestone_schema)},
    {POINTER("last_good", last_good, milestone_schema)},
    {LIST("files", files, stamp_schema), OPTIONAL},
    {LIST("patterns", patterns, pattern_stamp_schema), OPTIONAL},
    {VALUE("seconds", seconds)});
static SCHEMA(remembered_schema,
    {VALUE("name", name), REQUIRED},
    {LIST("files", files, stamp_schema)});
#undef OWNER

#define OWNER struct run_report
static SCHEMA(run_schema,
    {VALUE("id", id)},
    {VALUE("started", started)},
    {VALUE("host", host)},
    {VALUE("simulator", simulator)},
    {VALUE("command", command)},
    {VALUE("directory", directory)},
    {VALUE("partial", partial)},
    {VALUE("against", against)});
#undef OWNER

#define OWNER struct summary_report
static SCHEMA(summary_schema,
    {VALUE("pass", verdicts[VERDICT_PASS])},
    {VALUE("fail", verdicts[VERDICT_FAIL])},
    {VALUE("error", verdicts[VERDICT_ERROR])},
    {VALUE("known_failures", known_failures)},
    {VALUE("values_not_checked", values_not_checked)});
static SCHEMA(checks_schema,
    {VALUE("values", checks[CHECK_VALUES])},
    {VALUE("log", checks[CHECK_LOG])},
    {VALUE("completion", checks[CHECK_COMPLETION])});
#undef OWNER

#define OWNER struct problem_report
static SCHEMA(problem_schema,
    {WORD("cause", cause, cause_names, CAUSE_COUNT)},
    {VALUE("summary", summary)},
    {VALUE("shared", shared)},
    {VALUE("known", is_known), OPTIONAL},
    {VALUE("benchmarks", benchmarks)},
    {VALUE("quickest", quickest)},
    {VALUE("command", command)},
    {POINTER("first_bad", first_bad, milestone_schema)},
    {POINTER("last_good", last_good, milestone_schema)});
#undef OWNER

#define OWNER struct suspect
static SCHEMA(suspect_schema,
    {VALUE("opcode", opcode), REQUIRED},
    {VALUE("score", score)},
    {VALUE("wrong_kernels", wrong_kernels)},
    {VALUE("right_kernels", right_kernels)});
#undef OWNER

#define OWNER struct change
static SCHEMA(word_change_schema,
    {VALUE("name", name)},
    {VALUE("before", word_before)},
    {VALUE("now", word_now)});
static SCHEMA(share_change_schema,
    {VALUE("name", name)},
    {VALUE("before", share_before)},
    {VALUE("now", share_now)});
static SCHEMA(count_change_schema,
    {VALUE("name", name)},
    {VALUE("before", count_before)},
    {VALUE("now", count_now), ONLY_IF(has_count_now)},
    {VALUE("over_limit", over_limit), OPTIONAL});
#undef OWNER

#define OWNER struct baseline_report
static SCHEMA(baseline_schema,
    {VALUE("path", path)},
    {POINTER("run", run, run_schema)},
    {LIST("new_failures", changes[CHANGE_NEW_FAILURE], word_change_schema)},
    {LIST("cause_changed", changes[CHANGE_CAUSE], word_change_schema)},
    {LIST("vanished", changes[CHANGE_VANISHED], word_change_schema)},
    {LIST("no_longer_checked", changes[CHANGE_UNCHECKED], word_change_schema)},
    {LIST("tolerance_grew", changes[CHANGE_TOLERANCE], share_change_schema)},
    {LIST("cycles", changes[CHANGE_CYCLES], count_change_schema)},
    {LIST("instructions", changes[CHANGE_INSTRUCTIONS], count_change_schema)},
    {LIST("fixed", changes[CHANGE_FIXED], word_change_schema)},
    {LIST("added", changes[CHANGE_ADDED], word_change_schema)},
    {VALUE("max_drift", max_drift), ONLY_IF(limits_drift)});
#undef OWNER

#define OWNER struct shard_report
static SCHEMA(shard_schema,
    {VALUE("index", index)},
    {VALUE("count", count)},
    {VALUE("total", total)},
    {VALUE("suite", suite)},
    {VALUE("problem", problem)},
    {VALUE("run_id", run_id)},
    {VALUE("outputs", outputs), IS_PATH},
    {VALUE("selection", selection)});
#undef OWNER

#define OWNER struct suite_report
SCHEMA(suite_schema,
    {WORD("verdict", judgement.verdict, verdict_names, COUNT_OF(verdict_names))},
    {VALUE("reason", judgement.reason)},
    {VALUE("manifest", manifest)},
    {POINTER("shard", shard, shard_schema)},
    {PART("run", run, run_schema)},
    {PART("summary", summary, summary_schema)},
    {PART("checked_by", summary, checks_schema)},
    {VALUE("notes", notes), OPTIONAL},
    {LIST("problems", problems, problem_schema)},
    {LIST("suspects", suspects, suspect_schema), OPTIONAL},
    {VALUE("wrong_kernels", wrong_kernels), OPTIONAL},
    {VALUE("right_kernels", right_kernels), OPTIONAL},
    {POINTER("baseline", baseline, baseline_schema)},
    {LIST("remembered", remembered, remembered_schema), OPTIONAL},
    {LIST("benchmarks", benchmarks, benchmark_schema), REQUIRED});
#undef OWNER
