/* The public functions that compare. */
#include "compare/compare.h"
#include "compare/model/memory.h"
#include "library/result.h"
#include "readers/binary/public.h"
#include "readers/reader.h"

/* The first release's options end here. Members added later may be absent from a caller's. */
#define FIRST_OPTIONS_SIZE (offsetof(simverify_options, field) + sizeof(const char *))

struct call {
    simverify_options options;
    struct policy policy;
    struct engine engine;
    struct source *golden, *actual;
    const char *attributes; /* A pattern for those of the chosen field. */
    struct result result;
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

static enum status begin(struct call *call, const simverify_options *given, struct error *error)
{
    const simverify_options *options = &call->options;
    struct rule_options *general = &call->policy.general;

    TRY(copy_options(given, &call->options, error));
    general->rule = (struct rule){
        .tolerance = {options->abs, options->rel, options->peak, options->ulp, options->digits,
                      options->atol, options->rtol},
        .whole = {{options->total > 0, options->total},
                  {options->mean > 0, options->mean},
                  {options->l2 > 0, options->l2}},
        .outliers = {.count = options->outliers,
                     .cap = {.abs = options->cap_abs, .rel = options->cap_rel}},
        .strict = {options->fail_on_nan, options->signed_zeros, options->nan_payloads},
    };
    general->has_tolerance = !tolerance_is_exact(&general->rule.tolerance);
    general->has_outliers = options->outliers > 0;
    call->engine = engine_default();
    if (options->threads > 0 && options->threads < call->engine.threads)
        call->engine.threads = options->threads;
    return public_check_rule(&general->rule, error);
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
    struct call *call = context;
    simverify_result *shown = &call->result.shown;
    const struct record *largest = field->tally.largest;
    uint64_t sizes[COUNT_OF(call->options.block)];
    struct diagnosis diagnosis;
    struct shape block;
    int rank = 0;

    if (!field->pair)
        return STATUS_OK;
    field_result_worst(field, &shown->worst_index);
    shown->max_abs_error = (double)largest[MEASURE_ABS].error;
    shown->max_rel_error = (double)largest[MEASURE_REL].error;
    shown->max_ulp_error = largest[MEASURE_ULP].key;
    shown->rms_error = (double)tally_rms(&field->tally);

    for (; rank < (int)COUNT_OF(sizes) && call->options.block[rank]; rank++)
        sizes[rank] = call->options.block[rank];
    TRY(diagnose(field, shape_init(&block, rank, sizes) ? &block : NULL, &call->engine, &diagnosis,
                 error));
    shown->pattern = diagnosis.pattern;
    if (diagnosis.pattern)
        append(call->result.diagnosis, sizeof call->result.diagnosis, "%s%s%s", diagnosis.evidence,
               diagnosis.owner[0] ? "; " : "", diagnosis.owner);
    return STATUS_OK;
}

static const simverify_result *finish(struct call *call, enum status status,
                                      const struct error *error)
{
    simverify_result *shown = &call->result.shown;

    if (status == STATUS_OK) {
        struct file_result result;

        compare_sources(call->golden, call->actual, &call->policy, &call->engine,
                        &(struct observer){observe, call}, &result);
        shown->verdict = (simverify_verdict)result.verdict;
        shown->compared = result.compared;
        shown->mismatches = result.mismatches;
        shown->outliers = result.outliers;
        shown->tolerance_used = (double)result.tolerance_used;
        append(call->result.reason, MESSAGE_SIZE, "%s", result.reason);
    }
    source_close(call->golden);
    source_close(call->actual);
    return result_hand_over(&call->result, status, error);
}

static enum status open_arrays(struct call *call, const simverify_array *golden,
                               const simverify_array *output, const simverify_options *options,
                               struct error *error)
{
    TRY(begin(call, options, error));
    TRY(open_array(golden, "the golden buffer", NULL, &call->golden, error));
    return open_array(output, "the output buffer", NULL, &call->actual, error);
}

const simverify_result *simverify_compare(const simverify_array *golden,
                                          const simverify_array *output,
                                          const simverify_options *options)
{
    struct call call = {0};
    struct error error;

    return finish(&call, open_arrays(&call, golden, output, options, &error), &error);
}

/* A buffer stands for a dataset's values; it cannot have the attributes. */
static enum status select_field(struct call *call, struct error *error)
{
    call->policy.include = (struct strings){&call->options.field, 1};
    call->attributes = arena_printf(&call->actual->arena, "%s@*", call->options.field);
    if (!call->attributes)
        return NO_MEMORY(error);

    bool exists = false;
    for (size_t i = 0; i < call->golden->field_count; i++) {
        exists |= pattern_matches(call->options.field, call->golden->fields[i].name);
        if (pattern_matches(call->attributes, call->golden->fields[i].name))
            call->policy.exclude = (struct strings){&call->attributes, 1};
    }
    return exists
               ? STATUS_OK
               : TROUBLE(error, "%s has no field \"%s\"", call->golden->path, call->options.field);
}

static enum status open_file_and_array(struct call *call, const char *path,
                                       const simverify_array *output,
                                       const simverify_options *given, struct error *error)
{
    const simverify_options *options = &call->options;

    TRY(begin(call, given, error));
    TRY(open_array(output, "the output buffer", options->field, &call->actual, error));

    struct read_options reading = {.reader = options->reader ? reader_find(options->reader) : NULL,
                                   .is_golden = true,
                                   .type = field_type_name(call->actual->fields),
                                   .layout = options->layout};
    if (!path)
        return TROUBLE(error, "the golden's path is null");
    if (options->reader && !reading.reader)
        return TROUBLE(error, "unknown reader \"%s\"", options->reader);
    TRY(reader_open(path, &reading, &call->golden, error));
    return options->field ? select_field(call, error) : STATUS_OK;
}

const simverify_result *simverify_compare_file(const char *golden_path,
                                               const simverify_array *output,
                                               const simverify_options *options)
{
    struct call call = {0};
    struct error error;

    return finish(&call, open_file_and_array(&call, golden_path, output, options, &error), &error);
}
