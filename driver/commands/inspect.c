#include "compare/model/value.h"
#include "compare/scan/survey.h"
#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/jobs/pool.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

struct listed_field {
    const char *name, *type;
    struct counts shape;
    uint64_t values;
    const char *min, *max; /* As text, which keeps every digit. */
    bool is_number;
    uint64_t nan, infinite, zeros;
};

struct listing {
    struct judgement judgement;
    const char *file, *reader, *note;
    LIST_OF(struct listed_field) fields;
};

/* clang-format off */
#define OWNER struct listed_field
static SCHEMA(field_schema,
    {VALUE("name", name)},
    {VALUE("type", type)},
    {VALUE("shape", shape)},
    {VALUE("values", values)},
    {VALUE("min", min)},
    {VALUE("max", max)},
    {VALUE("nan", nan), ONLY_IF(is_number)},
    {VALUE("inf", infinite), ONLY_IF(is_number)},
    {VALUE("zeros", zeros), ONLY_IF(is_number)});
#undef OWNER

/* It judges nothing, so it has a verdict only for an error. */
#define OWNER struct listing
static SCHEMA(listing_schema,
    {WORD("verdict", judgement.verdict, verdict_names, COUNT_OF(verdict_names)), OPTIONAL},
    {VALUE("reason", judgement.reason)},
    {VALUE("file", file)},
    {VALUE("reader", reader)},
    {VALUE("note", note)},
    {LIST("fields", fields, field_schema)});
#undef OWNER
/* clang-format on */

struct inspection {
    struct task task;
    struct request request;
    struct engine engine;
    struct listing listing;
};

static const struct setting inspect_settings[] = {
    {"include", "GLOB", "list only the fields that match", to_strings,
     offsetof(struct inspection, request.policy.include)},
    {"exclude", "GLOB", "leave out the fields that match", to_strings,
     offsetof(struct inspection, request.policy.exclude)},
    {0},
};

static const char *number_text(enum dtype type, long double number)
{
    char text[VALUE_TEXT_SIZE];

    value_format_number(type, number, text);
    return permanent_text(text);
}

static enum status add_field(struct listing *listing, struct view view, const struct engine *engine,
                             struct error *error)
{
    enum dtype type = field_leaf_type(view.field);
    struct census census;

    TRY(survey_census(view, engine, &census, error));
    *PUSH(listing->fields) =
        (struct listed_field){.name = permanent_text(view.field->name),
                              .type = permanent_text(field_type_name(view.field)),
                              .shape = shape_sizes(&view.field->shape),
                              .values = view.field->shape.count,
                              .min = census.finite ? number_text(type, census.min) : NULL,
                              .max = census.finite ? number_text(type, census.max) : NULL,
                              .is_number = dtype_is_number(type),
                              .nan = census.nan,
                              .infinite = census.infinite,
                              .zeros = census.zero};
    return STATUS_OK;
}

static enum status list_fields(const struct inspection *inspection, struct source *source,
                               struct listing *listing, struct error *error)
{
    const struct policy *policy = &inspection->request.policy;

    listing->reader = permanent_text(source->reader);
    listing->note = permanent_text(source->note);
    TRY(request_check_applies(&inspection->request, source, source, error));
    TRY(policy_check(policy, source, source, error));
    for (size_t i = 0; i < source->field_count; i++)
        if (policy_selects(policy, source->fields[i].name))
            TRY(add_field(listing, (struct view){source, &source->fields[i]}, &inspection->engine,
                          error));
    return source->ops->finish(source, error);
}

static void list_file(const struct pool *pool, size_t job, void *result)
{
    const struct inspection *inspection = pool->context;
    struct read_options options = request_read_options(&inspection->request, true);
    struct listing *listing = result;
    struct source *source;
    struct error error;

    (void)job;
    listing->file = inspection->request.golden;
    if (reader_open(listing->file, &options, &source, &error) != STATUS_OK ||
        list_fields(inspection, source, listing, &error) != STATUS_OK)
        judge_status(&listing->judgement, STATUS_TROUBLE, &error);
    source_close(source);
}

static enum status work(struct task *task, struct error *error)
{
    struct inspection *inspection = (struct inspection *)task;

    inspection->request.golden = task->operands.items[0];
    TRY(request_check(&inspection->request, error));
    TRY(engine_choose(1, &inspection->engine, error));
    pool_run_one(&listing_schema, list_file, inspection, &inspection->listing);
    return task->result->reason ? TROUBLE(error, "%s", task->result->reason) : STATUS_OK;
}

static void add_row(struct table *rows, const struct listed_field *field)
{
    struct shape shape = {(int)field->shape.count, field->shape.items, field->values};
    char shape_text[SHAPE_TEXT_SIZE];

    shape_format(&shape, shape_text);
    TABLE_ROW(rows, field->name, field->type,
              shape.rank || shape.count ? permanent_text(shape_text) : "-",
              count_cell(field->values), field->min ? field->min : "-",
              field->max ? field->max : "-", field->is_number ? count_cell(field->nan) : "-",
              field->is_number ? count_cell(field->infinite) : "-",
              field->is_number ? count_cell(field->zeros) : "-");
}

static void print(const struct task *task)
{
    const struct listing *listing = &((const struct inspection *)task)->listing;
    struct table rows = {0};

    TABLE_ROW(&rows, "field", "type", "shape", "values", "min", "max", "NaN", "inf", "zeros");
    EACH (field, listing->fields)
        add_row(&rows, field);
    put_table(stdout, 0, "lllrrrrrr", rows);
    put_line(stdout, 0, "note: ", listing->note);
}

static int run(int argc, char **argv)
{
    struct inspection inspection = {
        {&inspection.listing.judgement, &listing_schema, .work = work, .print = print}};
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
         {"Captures", capture_settings, &inspection.request},
         {"Listing", inspect_settings, &inspection},
         {NULL, json_settings, &inspection.task}},
        .reads_folders = true,
    };

    return task_run(&inspection.task, &usage, argc, argv);
}

const struct command inspect_command = {"inspect", "list a file's fields, shapes and ranges", run};
