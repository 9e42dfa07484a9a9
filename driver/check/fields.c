#include "driver/check/fields.h"

#include <math.h>
#include <string.h>

#include "compare/diagnosis/diagnosis.h"
#include "compare/scan/example.h"
#include "driver/report/pictures.h"

enum {
    MAX_LISTED = 500,  /* Of passing, of failing and of excluded fields. The rest are counted. */
    MAX_DIAGNOSED = 16 /* After these, only a field with far more wrong values is. */
};

json_t *shape_json(const struct shape *shape)
{
    json_t *dims = json_array();

    for (int axis = 0; axis < shape->rank; axis++)
        json_array_append_new(dims,
                              json_integer((json_int_t)min_u64(shape->dims[axis], INT64_MAX)));
    return dims;
}

static enum status fill_example(json_t *json, const struct pair *pair, uint64_t index,
                                struct error *error)
{
    struct example example;

    TRY(example_read(pair, index, &example, error));
    set_count(json, "index", index);
    set_text(json, "position", example.place);
    set_text(json, "golden", example.golden);
    set_text(json, "output", example.actual);
    if (!isnan(example.limit)) {
        set_real(json, "error", example.result.errors[MEASURE_ABS]);
        set_real(json, "limit", example.limit);
    }
    return STATUS_OK;
}

static enum status list_examples(json_t *object, const char *key, const struct pair *pair,
                                 const uint64_t *indices, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        json_t *list = list_at(object, key);

        json_array_append_new(list, json_object());
        TRY(fill_example(json_array_get(list, i), pair, indices[i], error));
    }
    return STATUS_OK;
}

static enum status add_examples(json_t *field, const struct field_result *outcome,
                                struct error *error)
{
    uint64_t worst;

    if (field_result_worst(outcome, &worst)) {
        json_object_set_new(field, "worst", json_object());
        TRY(fill_example(json_object_get(field, "worst"), outcome->pair, worst, error));
    }
    return list_examples(field, "first", outcome->pair, outcome->tally.first,
                         outcome->tally.first_count, error);
}

static void add_errors(json_t *field, const struct field_result *outcome)
{
    static const char *const keys[][2] = {[MEASURE_ABS] = {"max_abs_error", "max_abs_index"},
                                          [MEASURE_REL] = {"max_rel_error", "max_rel_index"},
                                          [MEASURE_ULP] = {"max_ulp_error", "max_ulp_index"}};
    const struct rule *rule = &outcome->pair->rule;

    for (size_t measure = 0; measure < COUNT_OF(keys); measure++) {
        const struct record *record = &outcome->tally.largest[measure];

        if (measure == MEASURE_ULP)
            set_count(field, keys[measure][0], record->key);
        else
            set_real(field, keys[measure][0], record->error);
        if (record->key)
            set_count(field, keys[measure][1], record->index);
    }
    set_real(field, "rms_error", tally_rms(&outcome->tally));
    set_real(field, "tolerance_used", field_result_tolerance_used(outcome));
    for (int kind = 0; kind < WHOLE_COUNT; kind++) {
        char key[32] = "";

        append(key, sizeof key, "%s_error", whole_names[kind]);
        if (rule->whole[kind].given)
            set_real(field, key, outcome->whole_errors[kind]);
    }
}

static enum status add_values(json_t *field, const struct field_result *outcome,
                              struct error *error)
{
    const struct pair *pair = outcome->pair;
    char rule[RULE_TEXT_SIZE];

    rule_format(&pair->rule, rule);
    set_text(field, "golden_type", field_type_name(pair->golden.field));
    set_text(field, "output_type", field_type_name(pair->actual.field));
    json_object_set_new(field, "shape", shape_json(pair->shape));
    set_text(field, "tolerance", rule);
    if (outcome->outliers)
        set_count(field, "outliers", outcome->outliers);
    if (dtype_is_number(field_leaf_type(pair->golden.field)))
        add_errors(field, outcome);
    return add_examples(field, outcome, error);
}

static void note_outliers(struct field_report *report, const struct rule *rule)
{
    char text[RULE_TEXT_SIZE], note[MESSAGE_SIZE] = "";

    if (report->noted_outliers || (rule->outliers.count == 0 && rule->outliers.share == 0))
        return;
    report->noted_outliers = true;
    rule_format(rule, text);
    append(note, sizeof note, "outliers are allowed (%s)", text);
    json_array_append_new(list_at(report->result, "notes"), json_text(note));
}

static void set_pattern(json_t *object, const struct diagnosis *diagnosis)
{
    set_text(object, "pattern", diagnosis->pattern);
    set_text(object, "evidence", diagnosis->evidence);
}

/* The field with the most wrong values speaks for the whole check, and only it has pictures. */
static enum status lead_with(struct field_report *report, const struct field_result *outcome,
                             const struct diagnosis *diagnosis, struct error *error)
{
    json_t *details = json_object();

    report->most_wrong = outcome->tally.mismatches;
    set_pattern(report->result, diagnosis);
    json_object_set_new(report->result, "diagnosis", details);
    set_text(details, "field", outcome->name);
    if (diagnosis->owner[0])
        set_text(details, "owner", diagnosis->owner);
    pictures_add(details, diagnosis);
    return list_examples(details, "worst", outcome->pair, diagnosis->worst, diagnosis->worst_count,
                         error);
}

/* `field` is NULL if it is not listed. */
static enum status add_diagnosis(struct field_report *report, json_t *field,
                                 const struct field_result *outcome, struct error *error)
{
    uint64_t wrong = outcome->tally.mismatches;
    struct diagnosis diagnosis;

    if (!outcome->failed || !outcome->pair || report->request->no_diagnosis ||
        (report->diagnosed >= MAX_DIAGNOSED && wrong / 2 <= report->most_wrong))
        return STATUS_OK;
    TRY(diagnose(outcome, &report->request->thread_block, report->engine, &diagnosis, error));
    if (field)
        set_pattern(field, &diagnosis);

    bool names_first = strcmp(get_text(report->result, "pattern"), "scattered") == 0 &&
                       strcmp(diagnosis.pattern, "scattered") != 0;
    if (report->diagnosed++ == 0 || wrong > report->most_wrong ||
        (wrong == report->most_wrong && names_first))
        return lead_with(report, outcome, &diagnosis, error);
    return STATUS_OK;
}

enum status field_report_add(void *context, const struct field_result *outcome, struct error *error)
{
    struct field_report *report = context;

    if (outcome->excluded) {
        set_count(report->result, "excluded_count", ++report->excluded);
        if (report->excluded <= MAX_LISTED)
            json_array_append_new(list_at(report->result, "excluded"), json_text(outcome->name));
        return STATUS_OK;
    }
    if (outcome->pair)
        note_outliers(report, &outcome->pair->rule);
    if (++*(outcome->failed ? &report->failed : &report->passed) > MAX_LISTED) {
        set_count(report->result, "fields_omitted",
                  get_count(report->result, "fields_omitted") + 1);
        return add_diagnosis(report, NULL, outcome, error);
    }

    json_t *field = json_object();
    json_array_append_new(list_at(report->result, "fields"), field);
    set_text(field, "name", outcome->name);
    set_verdict(field, outcome->failed ? VERDICT_FAIL : VERDICT_PASS, outcome->reason);
    set_count(field, "compared", outcome->tally.compared);
    set_count(field, "mismatches", outcome->tally.mismatches - outcome->outliers);
    if (outcome->pair)
        TRY(add_values(field, outcome, error));
    return add_diagnosis(report, field, outcome, error);
}
