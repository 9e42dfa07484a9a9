#include "driver/suite/verification.h"

#include <math.h>

#include "driver/check/check.h"
#include "driver/golden/lock.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/shell.h"

const struct setting verification_settings[] = {
    {"against", "DIR", "compare with another run's outputs instead of the goldens", to_text,
     offsetof(struct verification, against)},
    {0},
};

struct work {
    const struct verification *verification;
    const struct suite *suite;
    struct engine engine;
    struct lock lock;
};

static void add_note(json_t *result, const char *note)
{
    if (note)
        json_array_append_new(list_at(result, "notes"), json_text(note));
}

/* For a verdict that `simverify diff` would not repeat. It leaves tonight's reports alone. */
static void set_verify_command(const struct work *work, const struct benchmark *benchmark,
                               json_t *check)
{
    const struct freshness *freshness = &work->verification->freshness;
    const char *against = work->verification->against;
    const char *words[] = {
        "verify",
        work->suite->manifest.path,
        permanent_printf("--only=%s", benchmark->name),
        permanent_printf("--outputs=%s", work->suite->outputs),
        against ? permanent_printf("--against=%s", against)
                : permanent_printf("--golden=%s", work->suite->golden),
        freshness->since ? permanent_printf("--since=%s", moment_text(freshness->since)) : NULL,
        freshness->is_off ? "--no-freshness" : NULL,
    };

    set_text(
        check, "command",
        permanent_printf("%s --results=\"$(mktemp -d)\"", simverify_line(words, COUNT_OF(words))));
}

static json_t *compare_files(const struct request *request, const struct engine *engine)
{
    if (same_file(request->golden, request->output))
        return check_error(request,
                           permanent_printf("the golden and the output are the same file, %s; "
                                            "give --golden and --outputs different folders",
                                            request->output));
    return check_run(request, engine);
}

static json_t *compare_with_golden(const struct work *work, const struct request *request,
                                   const struct benchmark *benchmark, size_t output)
{
    const char *golden = benchmark->paths[output].golden;
    struct error error;
    json_t *version;

    if (lock_check(&work->lock, golden, &version, &error) != STATUS_OK) {
        json_t *refusal = check_error(request, error.message);

        set_verify_command(work, benchmark, refusal);
        return refusal;
    }

    json_t *check = compare_files(request, &work->engine);
    json_object_set(check, "provenance", json_object_get(version, "provenance"));
    if (json_object_get(lock_entry(&work->lock, golden), "next"))
        add_note(check, "a bless of this golden was interrupted; repeat it");
    return check;
}

static json_t *compare_with_run(const struct work *work, struct request request,
                                const struct run_status *other, size_t output)
{
    bool had_two_formats = request_has_two_formats(&request);

    request.golden = run_output(other, output);
    request.golden_only = request.output_only;
    request.policy.renaming_count = 0;

    const char *problem = other->reason ? other->reason : run_staleness(other, request.golden);
    json_t *check = problem ? check_error(&request, permanent_printf("bad golden run: %s", problem))
                            : compare_files(&request, &work->engine);

    if (problem || had_two_formats)
        set_verify_command(work, other->benchmark, check);
    return check;
}

/* The values count only if they come from a run that finished. A bad golden still shows. */
static json_t *check_output(const struct work *work, const struct run_status *run,
                            const struct run_status *other, size_t output)
{
    struct request request = run->benchmark->requests[output];

    request.output = run_output(run, output);

    const char *stale = run_staleness(run, request.output);
    bool is_earlier = stale || run->record.state == RECORD_PENDING;

    request.no_diagnosis |= is_earlier;

    json_t *check = other ? compare_with_run(work, request, other, output)
                          : compare_with_golden(work, &request, run->benchmark, output);

    if (get_verdict(check) == VERDICT_ERROR ||
        !(is_earlier || (run->reason && get_verdict(check) == VERDICT_PASS)))
        return check;

    json_t *refusal = check_error(&request, "");
    set_verdict(refusal, VERDICT_FAIL, stale ? stale : run->reason);
    json_object_set(refusal, "golden", json_object_get(check, "golden"));
    json_object_set(refusal, "provenance", json_object_get(check, "provenance"));
    set_verify_command(work, run->benchmark, refusal);
    json_decref(check);
    return refusal;
}

static void add_outputs(const struct work *work, const struct run_status *run, json_t *result)
{
    const struct verification *verification = work->verification;
    uint64_t compared = 0, mismatches = 0;
    struct run_status other = {0};
    double used = 0;

    if (verification->against)
        run_status_read(run->benchmark, verification->against,
                        &(struct freshness){.is_off = verification->freshness.is_off}, &other);
    for (size_t i = 0; i < run->benchmark->request_count; i++) {
        json_t *check = check_output(work, run, verification->against ? &other : NULL, i);

        json_array_append_new(list_at(result, "outputs"), check);
        compared += get_count(check, "compared");
        mismatches += get_count(check, "mismatches");
        used = fmax(used, get_real(check, "tolerance_used"));
        if (get_verdict(check) > get_verdict(result))
            set_verdict(result, get_verdict(check), get_text(check, "reason"));
    }
    set_count(result, "compared", compared);
    set_count(result, "mismatches", mismatches);
    if (compared)
        set_real(result, "tolerance_used", used);
    json_decref(other.log);
}

static void add_run(const struct run_status *run, json_t *result)
{
    if (run->start)
        set_text(result, "fresh_since", moment_text(run->start));
    else if (run->record.state == RECORD_ABSENT || run->record.started)
        add_note(result, "freshness not checked");
    add_note(result, run->note);
    if (run->verdict == VERDICT_FAIL && get_verdict(result) == VERDICT_ERROR)
        add_note(result, run->reason);
    if (run->record.started) {
        set_count(result, "exit_code", (uint64_t)run->record.exit_code);
        set_real(result, "run_seconds", run->record.seconds);
    }
    if (get_verdict(result) == VERDICT_PASS)
        json_object_del(run->log, "tail");
    json_object_set_new(result, "log", run->log);
}

static json_t *judge_benchmark(void *context, const struct benchmark *benchmark)
{
    const struct work *work = context;
    json_t *result = json_object();
    double started = seconds_now();
    struct run_status run;

    run_status_read(benchmark, work->suite->outputs, &work->verification->freshness, &run);
    set_verdict(result, run.verdict, run.reason);
    if (benchmark->request_count)
        add_outputs(work, &run, result);
    add_run(&run, result);
    set_real(result, "seconds", seconds_now() - started);
    return result;
}

/* Adds what the manifest says, which a check that crashed must show too. */
static json_t *describe(const struct work *work, const struct benchmark *benchmark, json_t *judged)
{
    json_t *result = json_object();

    set_text(result, "name", benchmark->name);
    if (benchmark->config) {
        set_text(result, "benchmark", benchmark->row);
        set_text(result, "config", benchmark->config);
    }
    for (size_t i = 0; i < benchmark->tags.count; i++)
        json_array_append_new(list_at(result, "tags"), json_text(benchmark->tags.items[i]));
    json_object_set_new(result, "values_checked", json_boolean(benchmark->check == CHECK_VALUES));
    set_text(result, "known_failure", benchmark->known_failure);
    if (benchmark->known_failure)
        add_note(result, permanent_printf(get_verdict(judged) == VERDICT_PASS
                                              ? "now passes, but is marked as a known failure: %s"
                                              : "known failure: %s",
                                          benchmark->known_failure));
    if (benchmark->check != CHECK_VALUES)
        add_note(result, benchmark->check == CHECK_LOG ? "log-only: values not checked"
                                                       : "completion only: values not checked");
    if (work->verification->follows_run && !benchmark->command)
        add_note(result, "not run: it has no command");
    json_array_extend(list_at(result, "notes"), json_object_get(judged, "notes"));
    json_object_update_missing(result, judged);
    return result;
}

enum status verification_run(const struct verification *verification, const struct suite *suite,
                             json_t **results, struct error *error)
{
    struct work work = {verification, suite};

    TRY(check_engine(suite->jobs, &work.engine, error));

    enum status status =
        verification->against ? STATUS_OK : lock_open(&work.lock, suite->golden, error);
    *results = status == STATUS_OK ? suite_check_each(suite, judge_benchmark, &work) : NULL;
    for (size_t job = 0; job < json_array_size(*results); job++)
        json_array_set_new(
            *results, job,
            describe(&work, &suite->manifest.benchmarks[job], json_array_get(*results, job)));
    lock_close(&work.lock);
    return status;
}
