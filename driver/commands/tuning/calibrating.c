#include "driver/commands/tuning/calibrating.h"

#include <stdlib.h>

#include "compare/tuning/calibration.h"
#include "driver/system/permanent.h"

struct lineup {
    const struct calibrating *calibrating;
    struct source *sources[MAX_RUNS];
    struct runs_of_field *fields; /* One for each of the first run's. */
    size_t run;
    char mismatch[MESSAGE_SIZE]; /* How its structure differs from the first's, if it does. */
};

static enum status line_up_field(void *context, const struct field_result *outcome,
                                 struct error *error)
{
    struct lineup *lineup = context;
    const struct pair *pair = outcome->pair;

    (void)error;
    if (pair && !pair->actual.field->flaw) {
        struct runs_of_field *runs =
            &lineup->fields[pair->golden.field - lineup->sources[0]->fields];

        runs->views[0] = pair->golden;
        runs->views[lineup->run] = pair->actual;
        runs->count += runs->count ? 1 : 2;
        runs->shape =
            pair->shape == &pair->actual.field->shape ? pair->shape : &pair->golden.field->shape;
    } else if (outcome->failed && !lineup->mismatch[0]) {
        append(lineup->mismatch, MESSAGE_SIZE, "%s: %s", lineup->sources[lineup->run]->path,
               outcome->reason);
    }
    return STATUS_OK;
}

/* Lets the real comparison say which fields belong together. BAD_DATA if the runs disagree. */
static enum status line_up(struct lineup *lineup, struct error *error)
{
    const struct calibrating *calibrating = lineup->calibrating;
    struct read_options options = request_read_options(&calibrating->request, true);

    if (calibrating->runs.count < 2 || calibrating->runs.count > MAX_RUNS)
        return TROUBLE(error, "expected 2 runs, or more up to the limit of %d; found %zu", MAX_RUNS,
                       calibrating->runs.count);
    for (size_t run = 0; run < calibrating->runs.count; run++)
        if (reader_open(calibrating->runs.items[run], &options, &lineup->sources[run], error) !=
            STATUS_OK)
            return STATUS_TROUBLE;
    if (sources_narrow(lineup->sources, calibrating->runs.count, error) != STATUS_OK)
        return STATUS_TROUBLE;
    lineup->fields = must(calloc(lineup->sources[0]->field_count + 1, sizeof *lineup->fields));
    for (lineup->run = 1; lineup->run < calibrating->runs.count; lineup->run++) {
        struct file_result comparison;

        compare_sources(lineup->sources[0], lineup->sources[lineup->run],
                        &calibrating->request.policy, &calibrating->engine,
                        &(struct observer){line_up_field, lineup}, &comparison);
        if (comparison.verdict == VERDICT_ERROR)
            return TROUBLE(error, "%s", comparison.reason);
        if (lineup->mismatch[0] ||
            (comparison.verdict == VERDICT_FAIL && comparison.failed_fields == 0))
            return BAD_DATA(error, "the runs differ in structure, with the first as golden: %s",
                            lineup->mismatch[0] ? lineup->mismatch : comparison.reason);
    }
    return STATUS_OK;
}

static json_t *field_json(const struct runs_of_field *runs, const struct calibration *calibration)
{
    json_t *field = json_object(), *tolerance = json_object();

    set_text(field, "name", runs->views[0].field->name);
    set_text(field, "problem", calibration->problem);
    set_real(field, "max_abs_error", calibration->largest_abs);
    set_real(field, "max_rel_error", calibration->largest_rel);
    if (calibration->tolerance.abs > 0 || calibration->tolerance.rel == 0)
        set_real(tolerance, "abs", calibration->tolerance.abs);
    if (calibration->tolerance.rel > 0)
        set_real(tolerance, "rel", calibration->tolerance.rel);
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        if (calibration->whole[kind] > 0)
            set_real(tolerance, whole_names[kind], calibration->whole[kind]);
    if (!calibration->problem)
        json_object_set(field, "tolerance", tolerance);
    json_decref(tolerance);
    for (size_t run = 0; run < runs->count; run++)
        if (calibration->surprises[run])
            json_array_append_new(list_at(field, "fails_when_left_out"),
                                  json_text(runs->views[run].source->path));
    return field;
}

static enum status calibrate_fields(const struct lineup *lineup, json_t *result,
                                    struct error *error)
{
    const struct calibrating *calibrating = lineup->calibrating;
    bool identical = true;

    for (size_t i = 0; i < lineup->sources[0]->field_count; i++) {
        const struct runs_of_field *runs = &lineup->fields[i];
        const struct field *field = &lineup->sources[0]->fields[i];
        struct calibration calibration;

        if (runs->count < calibrating->runs.count) /* Excluded, or one format's detail. */
            continue;
        if (calibrate_field(runs, calibrating->margin, &calibrating->engine, &calibration, error) !=
            STATUS_OK)
            return STATUS_TROUBLE;
        identical &= !calibration.problem && tolerance_is_exact(&calibration.tolerance);
        if (field_is_data(field) || calibration.problem)
            json_array_append_new(list_at(result, "fields"), field_json(runs, &calibration));
        if (calibration.problem && get_verdict(result) == VERDICT_PASS)
            set_verdict(
                result, VERDICT_FAIL,
                permanent_printf(
                    "no golden makes sense for \"%s\": %s. Look for a seed taken "
                    "from the clock, or a race; --exclude leaves out a field that is only noise",
                    field->name, calibration.problem));
    }
    json_object_set_new(result, "identical", json_boolean(identical));
    return STATUS_OK;
}

json_t *calibrating_run(const struct calibrating *calibrating)
{
    struct lineup lineup = {calibrating};
    json_t *result = json_object();
    struct error error;

    set_verdict(result, VERDICT_PASS, NULL);
    set_count(result, "runs", calibrating->runs.count);
    set_real(result, "margin", calibrating->margin);
    list_at(result, "fields");

    enum status status = line_up(&lineup, &error);
    if (status == STATUS_OK)
        status = calibrate_fields(&lineup, result, &error);
    if (status != STATUS_OK)
        set_verdict(result, status == STATUS_BAD_DATA ? VERDICT_FAIL : VERDICT_ERROR,
                    error.message);
    free(lineup.fields);
    for (size_t run = 0; run < MAX_RUNS; run++)
        source_close(lineup.sources[run]);
    return result;
}
