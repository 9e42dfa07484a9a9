/* The public functions that compare. */
#include "compare/compare.h"
#include "compare/model/source.h"
#include "library/call.h"
#include "readers/reader.h"

/* The first release's options end here. Members added later may be absent from a caller's. */
#define FIRST_OPTIONS_SIZE (offsetof(simverify_options, field) + sizeof(const char *))

struct job {
    simverify_options options;
    struct policy policy;
    struct engine engine;
    struct source *golden, *actual;
    const char *attributes; /* A pattern for those of the chosen field. */
    struct call call;
};

static enum status copy_options(const simverify_options *given, simverify_options *options,
                                struct error *error)
{
    *options = simverify_default_options();
    if (!given)
        return STATUS_OK;
    if (given->size < FIRST_OPTIONS_SIZE)
        return TROUBLE(error, "the options must start from simverify_default_options()");
    for (size_t at = sizeof *options; at < given->size; at++)
        if (((const char *)given)[at])
            return TROUBLE(error, "the options use a member that simverify %s lacks",
                           SIMVERIFY_VERSION);
    memcpy(options, given, min_u64(given->size, sizeof *options));
    return STATUS_OK;
}

static enum status begin(struct job *job, const simverify_options *given, struct error *error)
{
    const simverify_options *options = &job->options;
    struct rule_options *general = &job->policy.general;

    TRY(copy_options(given, &job->options, error));
    general->rule = (struct rule){
        .whole[WHOLE_TOTAL] = {.given = options->total > 0, .limit = options->total},
        .whole[WHOLE_MEAN] = {.given = options->mean > 0, .limit = options->mean},
        .whole[WHOLE_L2] = {.given = options->l2 > 0, .limit = options->l2},
        .outliers = {.count = options->outliers,
                     .cap = {.abs = options->cap_abs, .rel = options->cap_rel}},
        .strict = {.fail_on_nan = options->fail_on_nan,
                   .signed_zeros = options->signed_zeros,
                   .nan_payloads = options->nan_payloads},
    };
#define COPY_BOUND(name, kind, meaning) general->rule.tolerance.name = options->name;
    EACH_BOUND(COPY_BOUND)
    general->has_tolerance = !tolerance_is_exact(&general->rule.tolerance);
    general->has_outliers = options->outliers > 0;
    job->engine = engine_default();
    if (options->threads > 0 && options->threads < job->engine.threads)
        job->engine.threads = options->threads;
    return rule_options_check(general, error);
}

static enum status open_array(const simverify_array *array, const char *role, const char *name,
                              struct source **source, struct error *error)
{
    uint64_t dims[MAX_RANK];
    struct field field;

    TRY(array_field(array, role, dims, &field, error));
    field.name = name ? name : field.name;
    *source = memory_source_new(role);
    return *source ? source_add_field(*source, &field, error) : NO_MEMORY(error);
}

static enum status observe(void *context, const struct field_result *field, struct error *error)
{
    struct job *job = context;
    simverify_result *shown = &job->call.result.shown;
    const struct record *largest = field->tally.largest;
    const size_t *block = job->options.block;
    struct diagnosis diagnosis;

    if (!field->pair)
        return STATUS_OK;
    field_result_worst(field, &shown->worst_index);
    shown->max_abs_error = (double)largest[MEASURE_ABS].error;
    shown->max_rel_error = (double)largest[MEASURE_REL].error;
    shown->max_ulp_error = largest[MEASURE_ULP].key;
    shown->rms_error = (double)tally_rms(&field->tally);

    TRY(diagnose(field, &(struct launch){.block = {block[0], block[1], block[2]}}, &job->engine,
                 &diagnosis, error));
    shown->pattern = diagnosis.pattern;
    if (diagnosis.pattern)
        append(job->call.result.diagnosis, sizeof job->call.result.diagnosis, "%s%s%s",
               diagnosis.evidence, diagnosis.owner[0] ? "; " : "", diagnosis.owner);
    return STATUS_OK;
}

static const simverify_result *finish(struct job *job, enum status status)
{
    simverify_result *shown = &job->call.result.shown;

    if (status == STATUS_OK) {
        struct file_result result;

        compare_sources(job->golden, job->actual, &job->policy, &job->engine,
                        &(struct observer){.field = observe, .context = job}, &result);
        shown->verdict = (simverify_verdict)result.verdict;
        shown->compared = result.compared;
        shown->mismatches = result.mismatches;
        shown->outliers = result.outliers;
        shown->tolerance_used = (double)result.tolerance_used;
        append(job->call.result.reason, MESSAGE_SIZE, "%s", result.reason);
    }
    source_close(job->golden);
    source_close(job->actual);
    return call_end(&job->call, status);
}

static enum status open_arrays(struct job *job, const simverify_array *golden,
                               const simverify_array *output, const simverify_options *options,
                               struct error *error)
{
    TRY(begin(job, options, error));
    TRY(open_array(golden, "the golden buffer", NULL, &job->golden, error));
    return open_array(output, "the output buffer", NULL, &job->actual, error);
}

const simverify_result *simverify_compare(const simverify_array *golden,
                                          const simverify_array *output,
                                          const simverify_options *options)
{
    struct job job = {.call = call_begin()};

    return finish(&job, open_arrays(&job, golden, output, options, &job.call.error));
}

/* A buffer stands for a dataset's values; it cannot have the attributes. */
static enum status select_field(struct job *job, struct error *error)
{
    job->policy.include = (struct strings){&job->options.field, 1};
    job->attributes = arena_printf(&job->actual->arena, "%s@*", job->options.field);
    if (!job->attributes)
        return NO_MEMORY(error);
    job->policy.exclude = (struct strings){&job->attributes, 1};

    bool exists = false;
    for (size_t i = 0; i < job->golden->field_count; i++)
        exists |= pattern_matches(job->options.field, job->golden->fields[i].name);
    return exists ? STATUS_OK
                  : TROUBLE(error, "%s has no field \"%s\"", job->golden->path, job->options.field);
}

static enum status open_file_and_array(struct job *job, const char *path,
                                       const simverify_array *output,
                                       const simverify_options *given, struct error *error)
{
    const simverify_options *options = &job->options;

    TRY(begin(job, given, error));
    TRY(open_array(output, "the output buffer", options->field, &job->actual, error));

    struct read_options reading = {.reader = options->reader ? reader_find(options->reader) : NULL,
                                   .is_golden = true,
                                   .type = field_type_name(job->actual->fields),
                                   .layout = options->layout};
    if (!path)
        return TROUBLE(error, "the golden's path is null");
    if (options->reader && !reading.reader)
        return TROUBLE(error, "unknown reader \"%s\"", options->reader);
    TRY(reader_open(path, &reading, &job->golden, error));
    if (options->layout && job->golden->overruled)
        return TROUBLE(error, "%s is read as %s, so the layout has no effect", path,
                       job->golden->reader);
    return options->field ? select_field(job, error) : STATUS_OK;
}

const simverify_result *simverify_compare_file(const char *golden_path,
                                               const simverify_array *output,
                                               const simverify_options *options)
{
    struct job job = {.call = call_begin()};

    return finish(&job, open_file_and_array(&job, golden_path, output, options, &job.call.error));
}
