#include "readers/binary/raw.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "readers/binary/layout.h"

enum {
    MAX_FIELDS = 256,
    MAX_NESTING = 32,
    NAME_SIZE = 64
};

/* Sizes are long doubles, which hold every integer up to this one exactly. */
#define MAX_SIZE 0x1p63L

struct symbol {
    char name[NAME_SIZE];
    bool is_integer;
    long double value;
};

struct parser {
    struct layout *file;
    const char *text, *at;
    struct symbol symbols[MAX_FIELDS];
    size_t symbol_count;
    int nesting;
    bool big_endian;
    bool took_rest;
};

enum status raw_type_parse(const char *name, struct raw_type *type, struct error *error)
{
    char base[NAME_SIZE];
    size_t length = strlen(name);

    snprintf(base, sizeof base, "%s", name);
    if (length > 2 && length < sizeof base &&
        (strcasecmp(base + length - 2, "be") == 0 || strcasecmp(base + length - 2, "le") == 0)) {
        type->big_endian = tolower(base[length - 2]) == 'b';
        base[length - 2] = '\0';
    }
    if (dtype_find(base, &type->type, &type->is_complex))
        return STATUS_OK;
    return TROUBLE(
        error,
        "unknown type \"%s\"; the types are i8 to i64, u8 to u64, f16, bf16, f32, f64, "
        "e4m3fn, e5m2, e4m3fnuz, e5m2fnuz, e8m0, c64 and c128, with \"be\" added for big-endian",
        name);
}

/* A mistake in the layout outranks a problem with the file, and ends the parse. */
static void reject(struct parser *parser, const char *problem)
{
    if (parser->file->status != STATUS_TROUBLE)
        parser->file->status = TROUBLE(parser->file->error, "layout, at character %td: %s",
                                       parser->at - parser->text + 1, problem);
    parser->at += strlen(parser->at);
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return *parser->at;
}

static bool take(struct parser *parser, char symbol)
{
    bool found = peek(parser) == symbol;

    parser->at += found;
    return found;
}

static bool take_name(struct parser *parser, char name[NAME_SIZE])
{
    size_t length = 0;

    name[0] = '\0';
    if (isdigit((unsigned char)peek(parser)))
        return false;
    while (isalnum((unsigned char)parser->at[length]) || parser->at[length] == '_' ||
           (unsigned char)parser->at[length] >= 0x80)
        length++;
    if (length >= NAME_SIZE) {
        reject(parser, "a name is over the limit of 63 bytes");
        return false;
    }
    snprintf(name, NAME_SIZE, "%.*s", (int)length, parser->at);
    parser->at += length;
    return length > 0;
}

static struct symbol *find_symbol(struct parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->symbol_count; i++)
        if (strcmp(parser->symbols[i].name, name) == 0)
            return &parser->symbols[i];
    return NULL;
}

static long double checked(struct parser *parser, long double size)
{
    layout_require(parser->file, fabsl(size) < MAX_SIZE,
                   "a dimension divides by zero or is larger than any file");
    return fabsl(size) < MAX_SIZE ? size : 0;
}

static long double parse_sum(struct parser *parser);

static long double parse_operand(struct parser *parser)
{
    char name[NAME_SIZE];

    if (take(parser, '(')) {
        if (++parser->nesting > MAX_NESTING) {
            reject(parser, "parentheses nest deeper than the limit of 32");
            return 0;
        }
        long double value = parse_sum(parser);
        parser->nesting--;
        if (!take(parser, ')'))
            reject(parser, "expected \")\"");
        return value;
    }
    if (isdigit((unsigned char)peek(parser))) {
        char *end;
        unsigned long long value = strtoull(parser->at, &end, 10);

        parser->at = end;
        return checked(parser, (long double)value);
    }

    const struct symbol *symbol = take_name(parser, name) ? find_symbol(parser, name) : NULL;
    if (!symbol || !symbol->is_integer) {
        parser->at -= strlen(name);
        reject(parser, "expected a number or the name of an earlier integer");
        return 0;
    }
    if (parser->file->status == STATUS_OK)
        parser->file->opened->source.fields[symbol - parser->symbols].is_dimension = true;
    return checked(parser, symbol->value);
}

static long double parse_product(struct parser *parser)
{
    long double value = parse_operand(parser);

    while (peek(parser) && strchr("*/%", *parser->at)) {
        char operation = *parser->at++;
        long double operand = parse_operand(parser), remainder = fmodl(value, operand);

        value = checked(parser, operation == '*'   ? value * operand
                                : operation == '%' ? remainder
                                                   : (value - remainder) / operand);
    }
    return value;
}

static long double parse_sum(struct parser *parser)
{
    long double value = parse_product(parser);

    while (peek(parser) == '+' || *parser->at == '-') {
        bool adds = *parser->at++ == '+';
        long double operand = parse_product(parser);

        value = checked(parser, adds ? value + operand : value - operand);
    }
    return value;
}

/* Returns whether the first dimension is "[]". */
static bool parse_dimensions(struct parser *parser, const char *name, struct dimensions *dimensions)
{
    bool is_rest = false;

    while (take(parser, '[')) {
        long double size = 1;

        if (dimensions->rank == 0 && peek(parser) == ']')
            is_rest = true;
        else
            size = parse_sum(parser);
        layout_require(parser->file, size >= 0, "a dimension of \"%s\" is negative: %.0Lf", name,
                       size);
        if (dimensions->rank == MAX_RANK - 1)
            reject(parser, "an array has more than the limit of 39 dimensions");
        else
            dimensions->dims[dimensions->rank++] = size >= 0 ? (uint64_t)size : 0;
        if (!take(parser, ']'))
            reject(parser, "expected \"]\"");
    }
    return is_rest;
}

static void add_array(struct layout *file, const char *name, const struct raw_type *type,
                      struct dimensions *dimensions, bool is_rest)
{
    bool flat = dimensions->rank == 1;

    if (type->is_complex)
        dimensions->dims[dimensions->rank++] = 2;
    if (is_rest) {
        uint64_t item_bytes = dtypes[type->type].size;

        for (int axis = 1; axis < dimensions->rank; axis++)
            if (__builtin_mul_overflow(item_bytes, dimensions->dims[axis], &item_bytes))
                item_bytes = UINT64_MAX;
        dimensions->dims[0] = layout_rest(file, item_bytes);
    }

    struct field *field = layout_array(file, name, type->type, dimensions);
    field->flat = flat;
    field->is_complex = type->is_complex;
}

static void parse_field(struct parser *parser, const struct raw_type *type)
{
    struct symbol symbol = {0};
    struct dimensions dimensions = {0};

    if (parser->took_rest)
        reject(parser, "\"[]\" takes the rest of the file, so no field can follow it");
    else if (parser->symbol_count == MAX_FIELDS)
        reject(parser, "there are more than the limit of 256 fields");
    else if (!take_name(parser, symbol.name))
        reject(parser, "expected a field's name");
    else if (find_symbol(parser, symbol.name))
        reject(parser, "an earlier field has this name");
    if (parser->file->status == STATUS_TROUBLE)
        return;

    parser->took_rest = parse_dimensions(parser, symbol.name, &dimensions);
    parser->file->next.big_endian = type->big_endian;
    symbol.is_integer = dimensions.rank == 0 && dtype_is_integer(type->type);
    if (symbol.is_integer)
        symbol.value = layout_integer(parser->file, symbol.name, type->type);
    else
        add_array(parser->file, symbol.name, type, &dimensions, parser->took_rest);
    parser->symbols[parser->symbol_count++] = symbol;
}

static bool take_byte_order(struct parser *parser)
{
    static const char *const orders[] = {"little-endian", "big-endian"};

    for (size_t big = 0; big < COUNT_OF(orders); big++) {
        if (strncasecmp(parser->at, orders[big], strlen(orders[big])) == 0) {
            parser->at += strlen(orders[big]);
            parser->big_endian = big;
            return true;
        }
    }
    return false;
}

static void parse_statement(struct parser *parser)
{
    struct raw_type type = {.big_endian = parser->big_endian};
    struct error unknown;
    char name[NAME_SIZE];

    if (take_byte_order(parser))
        return;
    if (!take_name(parser, name)) {
        reject(parser, "expected a type, as in \"u32 n; f32 x[n]\"");
    } else if (raw_type_parse(name, &type, &unknown) != STATUS_OK) {
        parser->at -= strlen(name);
        reject(parser, unknown.message);
    } else {
        do
            parse_field(parser, &type);
        while (take(parser, ','));
    }
}

static void describe_layout(struct layout *file)
{
    struct parser parser = {.file = file, .text = file->context, .at = file->context};

    while (peek(&parser)) {
        if (take(&parser, ';'))
            continue;
        parse_statement(&parser);
        if (peek(&parser) && !take(&parser, ';'))
            reject(&parser, "expected \";\"");
    }
    if (parser.symbol_count == 0)
        reject(&parser, "expected a field, as in \"u32 n; f32 x[n]\"");
}

static void describe_type(struct layout *file)
{
    struct raw_type type = {0};

    file->status = raw_type_parse(file->context, &type, file->error);
    file->next.big_endian = type.big_endian;
    if (file->status == STATUS_OK)
        add_array(file, "values", &type, DIMS(0), true);
}

enum status raw_layout_check(const char *layout, struct error *error)
{
    /* A file that has already failed is never touched. */
    struct layout absent = {.context = layout, .status = STATUS_BAD_DATA, .error = error};

    describe_layout(&absent);
    return absent.status == STATUS_TROUBLE ? STATUS_TROUBLE : STATUS_OK;
}

static enum status open_raw(struct input *file, const struct read_options *options,
                            struct source **source, struct error *error)
{
    if (!options->layout && !options->type)
        return TROUBLE(error, "%s: the raw reader needs --type or --layout", file->path);
    TRY(layout_open(file, options->layout ? describe_layout : describe_type,
                    options->layout ? options->layout : options->type, source, error));
    (*source)->layout = options->layout;
    (*source)->used_type = true;
    return STATUS_OK;
}

const struct reader raw_reader = {
    .name = "raw",
    .summary = "binary values, described by --type or --layout",
    .open = open_raw,
};
