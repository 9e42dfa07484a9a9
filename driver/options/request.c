#include "driver/options/request.h"

#include <string.h>

#include "compare/simd/simd.h"
#include "driver/options/spelling.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"
#include "readers/binary/plugin.h"
#include "readers/binary/raw.h"
#include "readers/capture/capture.h"
#include "readers/log/expression.h"

static SETTER(to_reader)
{
    static struct arena plugins;
    const struct reader *reader = reader_find(text);
    struct suggestion nearest = {.word = text};

    (void)target;
    if (plugin_is_named(text))
        return plugin_load(text, &plugins, slot, error);
    *(const struct reader **)slot = reader;
    if (reader)
        return STATUS_OK;
    for (size_t i = 0; (reader = reader_at(i)); i++)
        suggestion_offer(&nearest, reader->name);
    return TROUBLE(error,
                   "unknown reader \"%s\"; did you mean \"%s\"? `simverify readers` lists them",
                   text, nearest.best);
}

static SETTER(to_type)
{
    TRY(raw_type_parse(text, &(struct raw_type){0}, error));
    return to_text(target, slot, text, error);
}

static SETTER(to_layout)
{
    TRY(raw_layout_check(text, error));
    return to_text(target, slot, text, error);
}

SETTER(to_expressions)
{
    TRY(expression_check(text, error));
    return to_strings(target, slot, text, error);
}

static SETTER(to_element_types)
{
    TRY(capture_check_element_type(text, error));
    return to_strings(target, slot, text, error);
}

static SETTER(to_shape)
{
    char *rest = permanent_printf("%s", text);
    uint64_t *dims = permanent_alloc(MAX_RANK * sizeof *dims);
    bool is_valid = true;
    int rank = 0;

    (void)target;
    for (char *part; is_valid && (part = strsep(&rest, "xX,"));) {
        double size;

        is_valid = rank < MAX_RANK && parse_whole(part, &size, error) == STATUS_OK && size > 0;
        if (is_valid)
            dims[rank++] = (uint64_t)size;
    }
    if (!is_valid || !shape_init(slot, rank, dims))
        return TROUBLE(error, "expected sizes such as 64x128, found \"%s\"", text);
    return STATUS_OK;
}

static SETTER(to_renaming)
{
    struct policy *policy = slot;
    const char *equals = strchr(text, '=');

    (void)target;
    if (!equals || equals == text || !equals[1] || policy->renaming_count == MAX_OVERRIDES)
        return TROUBLE(error, "expected up to %d of GOLDEN_FIELD=OUTPUT_FIELD, found \"%s\"",
                       MAX_OVERRIDES, text);
    *PERMANENT_PUSH(policy->renamings, policy->renaming_count) =
        (struct renaming){permanent_printf("%.*s", (int)(equals - text), text), equals + 1};
    return STATUS_OK;
}

static SETTER(to_field)
{
    struct policy *policy = slot;

    (void)target;
    if (policy->override_count == MAX_OVERRIDES)
        return TROUBLE(error, "there are more than the limit of %d", MAX_OVERRIDES);
    return override_parse(text, PERMANENT_PUSH(policy->overrides, policy->override_count), error);
}

static SETTER(to_column)
{
    struct text_options *options = &((struct request *)target)->text;
    struct policy *policy = slot;
    size_t known = 0;
    int column;

    TRY(to_field(target, slot, text, error));

    struct override *override = &policy->overrides[policy->override_count - 1];
    TRY(to_positive(target, &column, override->pattern, error));
    override->pattern = permanent_printf("column %d", column);
    while (known < options->column_count && options->columns[known] != (unsigned)column)
        known++;
    if (known == MAX_TEXT_COLUMNS)
        return TROUBLE(error, "there are more than the limit of %d columns", MAX_TEXT_COLUMNS);
    options->columns[known] = (unsigned)column;
    options->column_count += known == options->column_count;
    return STATUS_OK;
}

#define AT(member) offsetof(struct request, member)

const struct setting format_settings[] = {
    {"reader", "NAME", "raw, text, a benchmark (`simverify readers`), or FILE.so", to_reader,
     AT(both.reader)},
    {"type", "TYPE", "a raw file of one type: f32, u16, bf16, f64be, ...", to_type, AT(both.type)},
    {"layout", "SPEC", "a raw file such as 'u32 n; f32 x[n]'", to_layout, AT(both.layout)},
    {0},
};

const struct setting side_settings[] = {
    {"golden_reader", "NAME", "--reader for the golden alone", to_reader, AT(golden_only.reader)},
    {"golden_type", "TYPE", "--type for the golden alone", to_type, AT(golden_only.type)},
    {"golden_layout", "SPEC", "--layout for the golden alone", to_layout, AT(golden_only.layout)},
    {"output_reader", "NAME", "--reader for the output alone", to_reader, AT(output_only.reader)},
    {"output_type", "TYPE", "--type for the output alone", to_type, AT(output_only.type)},
    {"output_layout", "SPEC", "--layout for the output alone", to_layout, AT(output_only.layout)},
    {0},
};

const struct setting text_settings[] = {
    {"ignore_case", NULL, "words match in any letter case", to_switch, AT(text.ignore_case)},
    {"ignore_line_breaks", NULL, "lines may break anywhere", to_switch,
     AT(text.ignore_line_breaks)},
    {"decimal_comma", NULL, "a comma between digits is a decimal point", to_switch,
     AT(text.decimal_comma)},
    {"digit_groups", NULL, "digits are grouped in threes, as in 1,234.5", to_switch,
     AT(text.digit_groups)},
    {"plain_numbers", NULL, "numbers are what they seem: no hexadecimal, no row numbers", to_switch,
     AT(text.plain_numbers)},
    {"ignore_lines", "REGEX", "leave out lines that match", to_expressions, AT(text.ignore_lines),
     LIST_REPEATS},
    {"keep_lines", "REGEX", "take only lines that match", to_expressions, AT(text.keep_lines),
     LIST_REPEATS},
    {"start", "TEXT", "results begin after the line that holds TEXT", to_text, AT(text.start)},
    {"end", "TEXT", "results end before the line that holds TEXT", to_text, AT(text.end)},
    {0},
};

const struct setting capture_settings[] = {
    {"element_type", "GLOB=TYPE", "what KERNEL/ARGUMENT holds: f32, or i32,f32 for a structure",
     to_element_types, AT(capture.element_types), LIST_REPEATS},
    {"any_order", "GLOB", "a KERNEL/ARGUMENT that atomics fill in any order", to_strings,
     AT(capture.any_order), LIST_REPEATS},
    {0},
};

const struct setting field_settings[] = {
    {"include", "GLOB", "compare only the fields that match", to_strings, AT(policy.include),
     LIST_REPEATS},
    {"exclude", "GLOB", "leave out the fields that match", to_strings, AT(policy.exclude),
     LIST_REPEATS},
    {"pair", "GOLDEN=OUTPUT", "compare two fields with different names", to_renaming, AT(policy),
     LIST_REPEATS},
    {"shape", "ROWSxCOLUMNS", "the shape of an array whose file states none", to_shape,
     AT(policy.shape), LIST_OF_SIZES},
    {0},
};

const struct setting diagnosis_settings[] = {
    {"block", "XxY", "the kernel's thread block, to name the thread at fault", to_shape,
     AT(thread_block), LIST_OF_SIZES},
    {"no_diagnosis", NULL, "do not look for a pattern in the wrong values", to_switch,
     AT(no_diagnosis)},
    {0},
};

const struct setting override_settings[] = {
    {"field", "GLOB:BOUNDS", "bounds for some fields: 'x:abs=1e-6,range=0-9'", to_field, AT(policy),
     LIST_REPEATS},
    {"column", "N:BOUNDS", "text: bounds for the Nth number of each line", to_column, AT(policy),
     LIST_REPEATS},
    {0},
};

static bool is_given(const struct format_choice *format)
{
    return format->reader || format->type || format->layout;
}

struct read_options request_read_options(const struct request *request, bool is_golden)
{
    const struct format_choice *own = is_golden ? &request->golden_only : &request->output_only;
    const struct format_choice *format = is_given(own) ? own : &request->both;

    return (struct read_options){
        format->reader, own->reader != NULL, is_golden,        format->type,
        format->layout, request->text,       request->capture, .policy = &request->policy};
}

static enum status check_format(const struct read_options *options, struct error *error)
{
    const char *reader = options->reader ? options->reader->name : "raw";
    bool is_raw = strcmp(reader, "raw") == 0;

    if (options->type && options->layout)
        return TROUBLE(error, "give either a type or a layout, not both");
    if (!is_raw && (options->layout || (options->type && strcmp(reader, "npy") != 0)))
        return TROUBLE(error,
                       "a type or layout describes a raw file, but the reader is %s; for two "
                       "formats, use --golden-reader, --output-type and the like",
                       reader);
    if (options->reader && is_raw && !options->type && !options->layout)
        return TROUBLE(error, "the raw reader needs a type or a layout");
    return STATUS_OK;
}

enum status request_check(const struct request *request, struct error *error)
{
    struct read_options golden = request_read_options(request, true);
    struct read_options output = request_read_options(request, false);

    TRY(check_format(&golden, error));
    TRY(check_format(&output, error));
    if (request->text.column_count && request->text.ignore_line_breaks)
        return TROUBLE(error, "columns go by lines, so line breaks cannot be ignored too");
    if (request->thread_block.rank && request->no_diagnosis)
        return TROUBLE(error, "a block serves only the diagnosis, which is switched off");
    if (is_given(&request->both) && is_given(&request->golden_only) &&
        is_given(&request->output_only) && !request->inherits.format)
        return TROUBLE(error, "each side has a format of its own, so the one for both is unused");
    return rule_options_check(&request->policy.general, error);
}

bool request_has_two_formats(const struct request *request)
{
    struct read_options golden = request_read_options(request, true);
    struct read_options output = request_read_options(request, false);

    return golden.reader != output.reader || !same_text(golden.type, output.type) ||
           !same_text(golden.layout, output.layout) || request->policy.renaming_count;
}

static const char *first_text_option(const struct request *request)
{
    for (const struct setting *setting = text_settings; setting->key; setting++)
        if (setting_is_given(setting, request))
            return setting_flag(setting);
    return NULL;
}

static bool has_field(const struct request *request, const struct source *source,
                      bool (*is_wanted)(const struct field *))
{
    for (size_t i = 0; i < source->field_count; i++)
        if (is_wanted(&source->fields[i]) &&
            policy_selects(&request->policy, source->fields[i].name))
            return true;
    return false;
}

static bool is_printed(const struct field *field)
{
    return field->type == DTYPE_DECIMAL;
}

static bool is_text(const struct request *request, const struct source *source)
{
    const struct reader *reader = reader_find(source->reader);

    return (reader && (reader->text || reader == reader_find("text"))) ||
           has_field(request, source, is_printed);
}

static enum status check_formats_used(const struct request *request, const struct source *golden,
                                      const struct source *output, struct error *error)
{
    bool golden_own = is_given(&request->golden_only), output_own = is_given(&request->output_only);
    bool shared_is_used =
        (!golden_own && !golden->overruled) || (!output_own && !output->overruled);
    const struct source *overruled = golden_own && golden->overruled                ? golden
                                     : output_own && output->overruled              ? output
                                     : shared_is_used || (golden_own && output_own) ? NULL
                                     : golden_own                                   ? output
                                                                                    : golden;

    if (!overruled || request->inherits.format)
        return STATUS_OK;
    return TROUBLE(
        error,
        "%s is read as %s by its signature, so the reader, type or layout has no effect; "
        "leave it out, or insist with --golden-reader and --output-reader",
        overruled->path, overruled->reader);
}

enum status request_check_applies(const struct request *request, const struct source *golden,
                                  const struct source *output, struct error *error)
{
    const char *text_option = request->inherits.text ? NULL : first_text_option(request);

    if (text_option && !is_text(request, golden) && !is_text(request, output))
        return TROUBLE(error, "%s is for text, but %s is read as %s", text_option, output->path,
                       output->reader);
    if ((request->capture.element_types.count || request->capture.any_order.count) &&
        !request->capture.may_be_unused && !source_is_capture(golden))
        return TROUBLE(error, "%s is for captures, but %s is read as %s%s",
                       request->capture.any_order.count ? "--any-order" : "--element-type",
                       golden->path, golden->reader,
                       request->in_suite ? "; beside a result file, put it under \"capture:\""
                                         : "");
    return check_formats_used(request, golden, output, error);
}

enum status request_check_tolerance(const struct request *request, const struct source *golden,
                                    struct error *error)
{
    if (request->inherits.tolerance ||
        tolerance_is_exact(&request->policy.general.rule.tolerance) ||
        has_field(request, golden, field_is_data))
        return STATUS_OK;
    return TROUBLE(error, "a tolerance is given, but %s has no numbers that it could apply to",
                   golden->path);
}

enum status engine_choose(int sharers, struct engine *engine, struct error *error)
{
    const char *forced = getenv("SIMVERIFY_ISA");

    *engine = engine_default();
    engine->threads = engine->threads > sharers ? engine->threads / sharers : 1;
    if (!forced || !forced[0] || (engine->simd = simd_find(forced)))
        return STATUS_OK;
    error_set(error, CAUSE_SETUP, "SIMVERIFY_ISA is \"%s\", but this processor runs only", forced);
    for (size_t i = 0; simd_available(i); i++)
        append(error->message, MESSAGE_SIZE, "%s %s", i ? "," : "", simd_available(i)->name);
    return STATUS_TROUBLE;
}
