#include <string.h>

#include "compare/model/value.h"
#include "compare/scan/survey.h"
#include "driver/check/check.h"
#include "driver/check/fields.h"
#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/system/files.h"
#include "driver/system/pool.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"

struct inspection {
    struct request request;
    const char *json;
    struct engine engine;
};

static const struct setting inspect_settings[] = {
    {"include", "GLOB", "list only the fields that match", to_strings,
     offsetof(struct inspection, request.policy.include)},
    {"exclude", "GLOB", "leave out the fields that match", to_strings,
     offsetof(struct inspection, request.policy.exclude)},
    {"json", "FILE", "write the list as JSON; - for standard output", to_text,
     offsetof(struct inspection, json)},
    {0},
};

static void set_number(json_t *field, const char *key, enum dtype type, long double number)
{
    char text[VALUE_TEXT_SIZE];

    value_format_number(type, number, text);
    set_text(field, key, text);
}

static enum status add_field(json_t *fields, struct view view, const struct engine *engine,
                             struct error *error)
{
    enum dtype type = field_leaf_type(view.field);
    struct census census;

    TRY(survey_census(view, engine, &census, error));

    json_t *field = json_object();
    json_array_append_new(fields, field);
    set_text(field, "name", view.field->name);
    set_text(field, "type", field_type_name(view.field));
    json_object_set_new(field, "shape", shape_json(&view.field->shape));
    set_count(field, "values", view.field->shape.count);
    if (census.finite) {
        set_number(field, "min", type, census.min);
        set_number(field, "max", type, census.max);
    }
    if (dtype_is_number(type)) {
        set_count(field, "nan", census.nan);
        set_count(field, "inf", census.infinite);
        set_count(field, "zeros", census.zero);
    }
    return STATUS_OK;
}

static enum status list_fields(const struct inspection *inspection, struct source *source,
                               json_t *result, struct error *error)
{
    const struct policy *policy = &inspection->request.policy;
    json_t *fields = list_at(result, "fields");

    set_text(result, "reader", source->reader);
    set_text(result, "note", source->note);
    TRY(policy_check(policy, source, source, error));
    for (size_t i = 0; i < source->field_count; i++)
        if (policy_selects(policy, source->fields[i].name))
            TRY(add_field(fields, (struct view){source, &source->fields[i]}, &inspection->engine,
                          error));
    return source->ops->finish(source, error);
}

static json_t *work(void *context, size_t job)
{
    const struct inspection *inspection = context;
    struct read_options options = request_read_options(&inspection->request, true);
    json_t *result = json_object();
    struct source *source;
    struct error error;

    (void)job;
    set_text(result, "file", inspection->request.golden);
    if (reader_open(inspection->request.golden, &options, &source, &error) != STATUS_OK ||
        list_fields(inspection, source, result, &error) != STATUS_OK)
        set_verdict(result, VERDICT_ERROR, error.message);
    source_close(source);
    return result;
}

static void add_row(json_t *rows, const json_t *field)
{
    const json_t *sizes = json_object_get(field, "shape");
    uint64_t dims[MAX_RANK];
    struct shape shape = {(int)json_array_size(sizes), dims, get_count(field, "values")};
    char shape_text[SHAPE_TEXT_SIZE];
    bool has_range = json_object_get(field, "min");

    for (int axis = 0; axis < shape.rank; axis++)
        dims[axis] = (uint64_t)json_integer_value(json_array_get(sizes, (size_t)axis));
    shape_format(&shape, shape_text);
    TABLE_ROW(rows, get_text(field, "name"), get_text(field, "type"),
              shape.rank || shape.count ? shape_text : "-", COUNT_CELL(field, "values"),
              has_range ? get_text(field, "min") : "-", has_range ? get_text(field, "max") : "-",
              COUNT_CELL(field, "nan"), COUNT_CELL(field, "inf"), COUNT_CELL(field, "zeros"));
}

static void print_fields(const json_t *result)
{
    json_t *rows = json_array(), *field;
    size_t position;

    TABLE_ROW(rows, "field", "type", "shape", "values", "min", "max", "NaN", "inf", "zeros");
    json_array_foreach (json_object_get(result, "fields"), position, field)
        add_row(rows, field);
    put_table(stdout, 0, "lllrrrrrr", rows);
    if (json_object_get(result, "note"))
        printf("note: %s\n", get_text(result, "note"));
}

static enum status inspect(struct inspection *inspection, struct error *error)
{
    TRY(request_check(&inspection->request, error));
    TRY(check_engine(1, &inspection->engine, error));
    TRY(file_check_spared(inspection->json, inspection->request.golden, error));

    json_t *result = json_document(pool_run_one(work, inspection));
    enum status status = inspection->json ? json_save(result, inspection->json, error) : STATUS_OK;

    if (json_object_get(result, "reason"))
        status = TROUBLE(error, "%s", get_text(result, "reason"));
    else if (!is_standard_output(inspection->json))
        print_fields(result);
    json_decref(result);
    return status;
}

static int run(int argc, char **argv)
{
    struct inspection inspection = {0};
    const struct usage usage = {
        "inspect [OPTIONS] FILE",
        "Lists a file's fields with their types, shapes and ranges, and counts NaN, infinities "
        "and\n"
        "zeros. Exits 2 if the file cannot be read whole.",
        "  simverify inspect result.h5\n"
        "  simverify inspect --reader parboil/mri-q run.out\n"
        "  simverify inspect --layout 'u32 n; f32 x[n]' run.bin",
        1,
        1,
        {{"Formats", format_settings, &inspection.request},
         {"Text", text_settings, &inspection.request},
         {"Listing", inspect_settings, &inspection}},
    };
    struct strings paths;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &paths, &error) == STATUS_OK) {
        inspection.request.golden = paths.items[0];
        if (inspect(&inspection, &error) == STATUS_OK)
            return VERDICT_PASS;
    }
    complain("%s", error.message);
    return VERDICT_ERROR;
}

const struct command inspect_command = {"inspect", "list a file's fields, shapes and ranges", run};
