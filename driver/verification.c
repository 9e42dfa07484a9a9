#include "driver/verification.h"

#include <math.h>

#include "driver/check.h"
#include "driver/support/files.h"
#include "driver/support/keep.h"
#include "driver/support/pool.h"
#include "driver/support/progress.h"

struct verification {
    const struct benchmark *benchmarks;
    struct engine engine;
};

static json_t *check_output(const struct request *request, const struct engine *engine)
{
    if (same_file(request->golden, request->output))
        return check_error(request, keep_printf("the golden and the output are the same file, %s; "
                                                "give --golden and --outputs different folders",
                                                request->output));
    return check_run(request, engine);
}

static json_t *judge_benchmark(void *context, size_t job)
{
    const struct verification *verification = context;
    const struct benchmark *benchmark = &verification->benchmarks[job];
    json_t *result = json_object(), *outputs = json_array();
    const json_t *worst = NULL;
    uint64_t compared = 0, mismatches = 0;
    double used = 0, started = seconds_now();

    for (size_t i = 0; i < benchmark->request_count; i++) {
        json_t *check = check_output(&benchmark->requests[i], &verification->engine);

        json_array_append_new(outputs, check);
        compared += get_count(check, "compared");
        mismatches += get_count(check, "mismatches");
        used = fmax(used, get_real(check, "tolerance_used"));
        if (!worst || get_verdict(check) > get_verdict(worst))
            worst = check;
    }
    set_verdict(result, get_verdict(worst), get_text(worst, "reason"));
    set_count(result, "compared", compared);
    set_count(result, "mismatches", mismatches);
    if (compared)
        set_real(result, "tolerance_used", used);
    set_real(result, "seconds", seconds_now() - started);
    json_object_set_new(result, "outputs", outputs);
    return result;
}

static double time_limit(void *context, size_t job)
{
    return ((const struct verification *)context)->benchmarks[job].time_limit;
}

static const char *name(void *context, size_t job)
{
    return ((const struct verification *)context)->benchmarks[job].name;
}

enum status verification_run(const struct suite *suite, json_t **results, struct error *error)
{
    struct verification verification = {.benchmarks = suite->manifest.benchmarks};
    struct pool pool = {suite->manifest.count, suite->jobs, &verification,
                        judge_benchmark,       time_limit,  name};

    TRY(check_engine(suite->jobs, &verification.engine, error));
    *results = pool_run(&pool);
    for (size_t job = 0; job < pool.job_count; job++) {
        json_t *named = json_object();

        set_text(named, "name", name(&verification, job));
        json_object_update(named, json_array_get(*results, job));
        json_array_set_new(*results, job, named);
    }
    return STATUS_OK;
}
