#include "driver/commands/tuning/calibrating.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/tuning/calibration.h"
#include "driver/system/permanent.h"
#include "readers/capture/capture.h"

/* clang-format off */
#define OWNER struct proposed_bounds
static SCHEMA(bounds_schema,
    {VALUE("abs", abs), ONLY_IF(has_abs)},
    {VALUE("rel", rel), OPTIONAL},
    {VALUE("total", whole[WHOLE_TOTAL]), OPTIONAL},
    {VALUE("mean", whole[WHOLE_MEAN]), OPTIONAL},
    {VALUE("l2", whole[WHOLE_L2]), OPTIONAL});
#undef OWNER

#define OWNER struct calibrated_field
static SCHEMA(field_schema,
    {VALUE("name", name)},
    {VALUE("problem", problem)},
    {VALUE("max_abs_error", max_abs_error)},
    {VALUE("max_rel_error", max_rel_error)},
    {PART("tolerance", bounds, bounds_schema), ONLY_IF(has_bounds)},
    {VALUE("fails_when_left_out", fails_when_left_out), OPTIONAL});
#undef OWNER

#define OWNER struct calibration_report
SCHEMA(calibration_schema,
    JUDGEMENT_MEMBERS,
    {VALUE("runs", runs)},
    {VALUE("margin", margin)},
    {LIST("fields", fields, field_schema)},
    {VALUE("any_order", any_order), OPTIONAL},
    {VALUE("identical", identical), ONLY_IF(is_calibrated)});
#undef OWNER
/* clang-format on */

struct lineup {
    const struct calibrating *calibrating;
    struct source *sources[MAX_RUNS];
    struct runs_of_field *fields; /* One for each of the first run's. */
    struct strings any_order;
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

/* An option need apply only to some of the runs, which may be in different formats. */
static enum status check_runs(const struct lineup *lineup, struct error *error)
{
    const struct request *request = &lineup->calibrating->request;
    enum status applies = STATUS_TROUBLE;

    for (size_t run = 1; run < lineup->calibrating->runs.count; run++) {
        if (sources_check_apart(lineup->sources[0], lineup->sources[run], &request->policy,
                                error) != STATUS_OK)
            return STATUS_TROUBLE;
        if (applies != STATUS_OK)
            applies =
                request_check_applies(request, lineup->sources[0], lineup->sources[run], error);
    }
    return applies;
}

static enum status open_runs(struct lineup *lineup, struct error *error)
{
    const struct calibrating *calibrating = lineup->calibrating;
    struct read_options options = request_read_options(&calibrating->request, true);

    options.capture.may_be_unused |= lineup->sources[0] != NULL; /* They were checked before. */
    options.capture.any_order = lineup->any_order;
    for (size_t run = 0; run < calibrating->runs.count; run++) {
        source_close(lineup->sources[run]);
        lineup->sources[run] = NULL;
        TRY(reader_open(calibrating->runs.items[run], &options, &lineup->sources[run], error));
    }
    TRY(check_runs(lineup, error));
    TRY(sources_narrow(lineup->sources, calibrating->runs.count, error));
    return captures_align(lineup->sources, calibrating->runs.count, error);
}

/* Lets the real comparison say which fields belong together. BAD_DATA if the runs disagree. */
static enum status line_up(struct lineup *lineup, struct error *error)
{
    const struct calibrating *calibrating = lineup->calibrating;

    if (calibrating->runs.count < 2 || calibrating->runs.count > MAX_RUNS)
        return TROUBLE(error, "expected 2 runs, or more up to the limit of %d; found %zu", MAX_RUNS,
                       calibrating->runs.count);
    lineup->any_order = calibrating->request.capture.any_order;
    if (open_runs(lineup, error) != STATUS_OK)
        return STATUS_TROUBLE;

    struct strings reordered =
        captures_find_reordered(lineup->sources, calibrating->runs.count, calibrating);
    EACH (label, reordered)
        strings_add(&lineup->any_order, *label);
    if (reordered.count && open_runs(lineup, error) != STATUS_OK)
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
            return FAULT(error, CAUSE_STRUCTURE,
                         "the runs differ in structure, with the first as golden: %s",
                         lineup->mismatch[0] ? lineup->mismatch : comparison.reason);
    }
    return STATUS_OK;
}

static struct calibrated_field describe_field(const struct runs_of_field *runs,
                                              const struct calibration *calibration)
{
    const struct tolerance *tolerance = &calibration->tolerance;
    struct calibrated_field field = {
        permanent_text(runs->views[0].field->name),
        calibration->problem,
        calibration->largest_abs,
        calibration->largest_rel,
        !calibration->problem,
        {tolerance->abs > 0 || tolerance->rel == 0, tolerance->abs, tolerance->rel}};

    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        field.bounds.whole[kind] = calibration->whole[kind];
    for (size_t run = 0; run < runs->count; run++)
        if (calibration->surprises[run])
            strings_add(&field.fails_when_left_out, permanent_text(runs->views[run].source->path));
    return field;
}

/* One bound serves an argument at all of its launches, whose fields differ in their last part. */
static void add_launch_field(struct calibration_report *report, struct map *positions,
                             struct calibrated_field field)
{
    field.name = permanent_copy(field.name, (size_t)(strrchr(field.name, '/') - field.name));

    const void **position = map_named(positions, field.name);
    if (!*position) {
        *position = NEW(size_t, report->fields.count);
        *PUSH(report->fields) = field;
    }

    struct calibrated_field *known = &report->fields.items[*(const size_t *)*position];
    known->problem = known->problem ? known->problem : field.problem;
    known->has_bounds = !known->problem;
    known->max_abs_error = fmax(known->max_abs_error, field.max_abs_error);
    known->max_rel_error = fmax(known->max_rel_error, field.max_rel_error);
    known->bounds.abs = fmax(known->bounds.abs, field.bounds.abs);
    known->bounds.rel = fmax(known->bounds.rel, field.bounds.rel);
    known->bounds.has_abs = known->bounds.abs > 0 || known->bounds.rel == 0;
    EACH (run, field.fails_when_left_out)
        if (!strings_have(known->fails_when_left_out, *run))
            strings_add(&known->fails_when_left_out, *run);
}

static enum status calibrate_fields(const struct lineup *lineup, struct calibration_report *report,
                                    struct error *error)
{
    const struct calibrating *calibrating = lineup->calibrating;
    struct map *positions = source_is_capture(lineup->sources[0]) ? NEW(struct map, 0) : NULL;
    bool identical = lineup->any_order.count == 0;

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
        if (positions && (field_is_data(field) || calibration.problem))
            add_launch_field(report, positions, describe_field(runs, &calibration));
        else if (field_is_data(field) || calibration.problem)
            *PUSH(report->fields) = describe_field(runs, &calibration);
        if (calibration.problem)
            judge(&report->judgement, CAUSE_VALUES,
                  "no golden makes sense for \"%s\": %s. Look for a seed taken "
                  "from the clock, or a race; --exclude leaves out a field that is only noise",
                  field->name, calibration.problem);
    }
    report->any_order = lineup->any_order;
    report->is_calibrated = true;
    report->identical = identical;
    return STATUS_OK;
}

void calibrating_run(const struct calibrating *calibrating, struct calibration_report *report)
{
    struct lineup lineup = {calibrating};
    struct error error;
    enum status status = line_up(&lineup, &error);

    report->runs = calibrating->runs.count;
    report->margin = calibrating->margin;
    if (status == STATUS_OK)
        status = calibrate_fields(&lineup, report, &error);
    judge_status(&report->judgement, status, &error);
    free(lineup.fields);
    for (size_t run = 0; run < MAX_RUNS; run++)
        source_close(lineup.sources[run]);
}
