#include "driver/check/fields.h"

#include <math.h>
#include <string.h>

#include "compare/diagnosis/diagnosis.h"
#include "compare/scan/example.h"
#include "driver/check/check.h"
#include "driver/system/permanent.h"

enum {
    MAX_LISTED = 500,  /* Of passing, of failing and of excluded fields. The rest are counted. */
    MAX_DIAGNOSED = 16 /* After these, only a field with far more wrong values is. */
};

static enum status describe_value(struct example_report *report, const struct field_result *result,
                                  uint64_t index, struct error *error)
{
    struct example example;

    TRY(example_read(result->pair, &result->tally, index, &example, error));
    *report = (struct example_report){.index = index,
                                      .position = permanent_text(example.place),
                                      .golden = permanent_text(example.golden),
                                      .output = permanent_text(example.actual),
                                      .is_measured = !isnan(example.limit),
                                      .error = (double)example.result.errors[MEASURE_ABS],
                                      .limit = (double)example.limit};
    return STATUS_OK;
}

static enum status describe_values(example_list *list, const struct field_result *result,
                                   const uint64_t *indices, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(describe_value(PUSH(*list), result, indices[i], error));
    return STATUS_OK;
}

static void add_errors(struct field_report *field, const struct field_result *result)
{
    const struct pair *pair = result->pair;

    field->is_measured = true;
    /* Printing has rounded text, and between integers a step is the absolute error again. */
    field->shows_ulps =
        rule_widest(&pair->rule).ulp > 0 ||
        (dtype_is_float(pair->golden.field->type) && dtype_is_float(pair->actual.field->type));
    for (size_t measure = 0; measure < COUNT_OF(field->largest); measure++) {
        const struct record *record = &result->tally.largest[measure];

        field->largest[measure] =
            (struct largest_error){(double)record->error, record->key != 0, record->index};
    }
    field->max_ulps = result->tally.largest[MEASURE_ULP].key;
    field->rms_error = (double)tally_rms(&result->tally);
    field->tolerance_used = (double)field_result_tolerance_used(result);
    for (int kind = 0; kind < WHOLE_COUNT; kind++)
        field->whole[kind] =
            (struct whole_error){pair->rule.whole[kind].given, result->whole_errors[kind]};
}

static enum status add_values(struct field_report *field, const struct field_result *result,
                              struct error *error)
{
    const struct pair *pair = result->pair;
    char rule[RULE_TEXT_SIZE];
    uint64_t worst;

    rule_format(&pair->rule, rule);
    field->is_paired = true;
    field->golden_type = permanent_text(field_type_name(pair->golden.field));
    field->output_type = permanent_text(field_type_name(pair->actual.field));
    field->shape = shape_sizes(pair->shape);
    field->tolerance = permanent_text(rule);
    if (dtype_is_number(field_leaf_type(pair->golden.field)))
        add_errors(field, result);
    if (field_result_worst(result, &worst)) {
        field->worst = NEW(struct example_report, 0);
        TRY(describe_value(field->worst, result, worst, error));
    }
    return describe_values(&field->first, result, result->tally.first, result->tally.first_count,
                           error);
}

static void note_outliers(struct field_listing *listing, const struct rule *rule)
{
    char text[RULE_TEXT_SIZE];

    if (listing->noted_outliers || (rule->outliers.count == 0 && rule->outliers.share == 0))
        return;
    listing->noted_outliers = true;
    rule_format(rule, text);
    strings_add(&listing->report->notes, permanent_printf("outliers are allowed (%s)", text));
}

static struct map_report *describe_map(const struct error_map *map)
{
    struct map_report *report = NEW(struct map_report, map->height, map->width, map->folded);

    for (int row = 0; row < map->rows; row++) {
        char line[MAP_SIDE + 1] = "";

        for (int column = 0; column < map->columns; column++) {
            float share = map->share[row][column];

            line[column] =
                (char)('0' + (share > 0) + (share >= 0.1F) + (share >= 0.5F) + (share >= 1));
        }
        strings_add(&report->cells, permanent_text(line));
    }
    return map->rows ? report : NULL;
}

static struct histogram_report *describe_histogram(const struct error_histogram *histogram)
{
    struct histogram_report *report =
        NEW(struct histogram_report, histogram->absolute, histogram->first_decade, histogram->equal,
            histogram->unmeasured);
    uint64_t total = histogram->equal + histogram->unmeasured;

    for (int i = 0; i < HISTOGRAM_DECADES; i++)
        total += *PUSH(report->decades) = histogram->decades[i];
    return total ? report : NULL;
}

/* One field speaks for the whole check, and only it has pictures. */
static enum status lead_with(struct field_listing *listing, const struct field_result *result,
                             const struct diagnosis *diagnosis, struct error *error)
{
    struct check_report *report = listing->report;

    listing->most_wrong = result->tally.mismatches;
    report->pattern = diagnosis->pattern;
    report->evidence = permanent_text(diagnosis->evidence);
    report->diagnosis =
        NEW(struct diagnosis_report, .field = permanent_text(result->name),
            .owner = text_or_null(diagnosis->owner), .trait = text_or_null(diagnosis->lanes),
            .map = describe_map(&diagnosis->map),
            .histogram = describe_histogram(&diagnosis->histogram));
    return describe_values(&report->diagnosis->worst, result, diagnosis->worst,
                           diagnosis->worst_count, error);
}

/* The one with the most wrong values leads; but where later fields follow from earlier, the first.
 */
static bool should_lead(const struct field_listing *listing, const struct field_result *result,
                        const char *pattern)
{
    uint64_t wrong = result->tally.mismatches;

    if (!listing->report->diagnosis || result->pair->golden.source->is_ordered)
        return !listing->report->diagnosis;
    return wrong > listing->most_wrong ||
           (wrong == listing->most_wrong && same_text(listing->report->pattern, "scattered") &&
            !same_text(pattern, "scattered"));
}

/* The user's thread block outranks the log's. */
static struct launch launch_known(const struct request *request)
{
    const struct shape *block = &request->thread_block;
    struct launch launch = {.warp = request->logged.warp};

    for (int axis = 0; axis < block->rank && axis < (int)COUNT_OF(launch.block); axis++)
        launch.block[axis] = block->dims[axis];
    return block->rank ? launch : request->logged;
}

/* `field` is NULL if it is not listed. */
static enum status add_diagnosis(struct field_listing *listing, struct field_report *field,
                                 const struct field_result *result, struct error *error)
{
    struct diagnosis diagnosis;

    if (!result->failed || !result->pair || listing->request->no_diagnosis ||
        (listing->diagnosed >= MAX_DIAGNOSED &&
         result->tally.mismatches / 2 <= listing->most_wrong))
        return STATUS_OK;

    struct launch launch = launch_known(listing->request);
    TRY(diagnose(result, &launch, listing->engine, &diagnosis, error));
    if (!diagnosis.pattern)
        return STATUS_OK;
    listing->diagnosed++;
    if (field) {
        field->pattern = diagnosis.pattern;
        field->evidence = permanent_text(diagnosis.evidence);
    }
    return should_lead(listing, result, diagnosis.pattern)
               ? lead_with(listing, result, &diagnosis, error)
               : STATUS_OK;
}

enum status list_field(void *context, const struct field_result *result, struct error *error)
{
    struct field_listing *listing = context;
    struct check_report *report = listing->report;

    if (listing->launches)
        TRY(launches_add_field(listing->launches, result, error));
    if (result->excluded) {
        if (++report->excluded_count <= MAX_LISTED)
            strings_add(&report->excluded, permanent_text(result->name));
        return STATUS_OK;
    }
    if (result->pair)
        note_outliers(listing, &result->pair->rule);
    if (++*(result->failed ? &listing->failed : &listing->passed) > MAX_LISTED) {
        report->fields_omitted++;
        return add_diagnosis(listing, NULL, result, error);
    }

    struct field_report *field = PUSH(report->fields);
    *field = (struct field_report){.name = permanent_text(result->name),
                                   .compared = result->tally.compared,
                                   .mismatches = result->tally.mismatches - result->outliers,
                                   .outliers = result->outliers};
    if (result->failed)
        judge(&field->judgement, result->cause, "%s", result->reason);
    if (result->pair)
        TRY(add_values(field, result, error));
    return add_diagnosis(listing, field, result, error);
}
