/* Makes a field of each slot, in the shape that the format states or the lines suggest. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/text/text.h"

static enum status add_slot(struct text_source *text, size_t slot, struct field field,
                            struct error *error)
{
    struct source *source = &text->opened.source;

    field.type = slot == WORD_SLOT ? DTYPE_BYTES : DTYPE_DECIMAL;
    field.detail = arena_copy(&source->arena, &slot, sizeof slot);
    /* A read wastes up to one interval on the way to its first value. */
    field.stream_run = (uint32_t)min_u64(8 * text->interval, UINT32_MAX);
    if (field.flat && field.shape.rank == 0)
        shape_init(&field.shape, 1, &text->end.counts[slot]);
    if (text->reader && !text->reader->open && field_is_data(&field) && !field.rule) {
        field.rule = &text->reader->rule;
        field.rule_is_general = true;
    }
    return field.detail ? source_add_field(source, &field, error) : NO_MEMORY(error);
}

static struct field column_field(const struct text_column *column)
{
    return (struct field){.name = column->name,
                          .rule = column->rule,
                          .exact = column->role != TEXT_DATA,
                          .is_dimension = column->role == TEXT_COUNT};
}

static enum status add_header(struct text_source *text, struct error *error)
{
    for (size_t slot = 0; slot < text->header_count; slot++) {
        struct field field = column_field(&text->format->header[slot]);

        if (text->end.counts[slot] == 0)
            return BAD_DATA(error, "%s: the file ends before \"%s\"", text->opened.file.path,
                            field.name);
        shape_init(&field.shape, 0, NULL);
        TRY(add_slot(text, slot, field, error));
    }
    return STATUS_OK;
}

/* `name` is a constant, or a header field. */
static enum status read_dimension(struct text_source *text, const char *name, uint64_t *size,
                                  struct error *error)
{
    struct source *source = &text->opened.source;
    struct decimal number = {.value = (double)strtoull(name, NULL, 10)};
    struct cursor cursor = {0};
    enum status status = STATUS_OK;

    for (size_t slot = 0; slot < text->header_count; slot++)
        if (strcmp(source->fields[slot].name, name) == 0)
            status = source->ops->read_range(source, &source->fields[slot], 0, 1, &number, &cursor,
                                             error);
    cursor_release(&cursor);
    TRY(status);
    if (!(number.value >= 0 && number.value < 0x1p53 && number.value == floor(number.value)))
        return BAD_DATA(error, "%s: expected a count for \"%s\", found %g", source->path, name,
                        number.value);
    *size = (uint64_t)number.value;
    return STATUS_OK;
}

/* The records' shape: as the format states it, else as the lines suggest. */
static enum status shape_records(struct text_source *text, uint64_t dims[2], struct shape *shape,
                                 struct error *error)
{
    const struct text_format *format = text->format;
    uint64_t numbers = text->end.next.number - text->header_count,
             width = text->outline.ragged_line ? 0 : text->outline.row_width;
    int rank = 0;

    /* A header that is one count short would take the first value for it. */
    for (size_t slot = 0; slot < text->header_count; slot++)
        if (format->header[slot].role == TEXT_COUNT)
            TRY(read_dimension(text, format->header[slot].name, &(uint64_t){0}, error));
    for (; rank < 2 && format->shape[rank]; rank++) {
        TRY(read_dimension(text, format->shape[rank], &dims[rank], error));
        if (rank == 1 && format->shape[1][0] == '*')
            dims[1] = max_u64(1, dims[0] ? (numbers + dims[0] - 1) / dims[0] : 0);
    }
    if (rank > 0) {
        if (shape_init(shape, rank, dims) && numbers / text->record_count == shape->count &&
            numbers % text->record_count == 0)
            return STATUS_OK;

        char stated[SHAPE_TEXT_SIZE];
        shape_format(shape, stated);
        return BAD_DATA(error,
                        "%s: expected %s records of %zu number%s%s, but found %" PRIu64
                        " numbers in %" PRIu64 " line%s",
                        text->opened.file.path, stated, text->record_count,
                        PLURAL(text->record_count), text->header_count ? " after the header" : "",
                        numbers, text->end.next.row, PLURAL(text->end.next.row));
    }
    if (!format->column_of && numbers % text->record_count)
        return BAD_DATA(error,
                        "%s: expected records of %zu numbers, but the last has only %" PRIu64,
                        text->opened.file.path, text->record_count, numbers % text->record_count);
    if (width > 1 && width < numbers && text->header_count + text->record_count == 1) {
        dims[0] = numbers / width;
        dims[1] = text->end.counts[0] / dims[0]; /* Less the columns that have their own fields. */
        if (dims[1] > 1 && dims[0] * dims[1] == text->end.counts[0])
            shape_init(shape, 2, dims);
    }
    return STATUS_OK;
}

static enum status suggest_cause(const struct text_source *text, enum status status,
                                 struct error *error)
{
    if (status != STATUS_BAD_DATA)
        return status;
    if (text->outline.ragged_line && text->header_count == 0)
        append(error->message, MESSAGE_SIZE, "; line %" PRIu64 " is the first of another length",
               text->outline.ragged_line);
    if (text->outline.has_commas)
        append(error->message, MESSAGE_SIZE, COMMA_ADVICE);
    return status;
}

/* Neighbouring fields with as many values as each other, or as many rows, are read in one pass. */
static enum status group_fields(struct text_source *text, struct error *error)
{
    struct source *source = &text->opened.source;

    for (size_t i = source->field_count; i-- > text->header_count + 1;) {
        struct field *field = &source->fields[i], *before = field - 1;

        if (field->type != DTYPE_DECIMAL || field->shape.rank != 1 ||
            before->shape.dims[0] != field->shape.count)
            continue;
        if (!field->records)
            field->records = arena_copy(&source->arena, &field->shape, sizeof field->shape);
        if (!(before->records = field->records))
            return NO_MEMORY(error);
    }
    return STATUS_OK;
}

enum status text_add_fields(struct text_source *text, struct error *error)
{
    const struct text_format *format = text->format;
    size_t slot = text->header_count;
    struct shape shape = {0};
    uint64_t dims[2];

    TRY(add_header(text, error));
    TRY(suggest_cause(text, shape_records(text, dims, &shape, error), error));
    for (size_t i = 0; i < text->record_count; i++, slot++) {
        struct field field = column_field(&format->record[i]);

        field.shape = shape;
        field.flat = !format->shape[1];
        field.axes = format->axes[shape.rank == 2] ? format->axes : NULL;
        if (text->end.counts[slot] && format->record[i].role != TEXT_TIMING)
            TRY(add_slot(text, slot, field, error));
    }
    for (size_t i = 0; i < text->options.column_count; i++, slot++) {
        char name[32];

        snprintf(name, sizeof name, "column %u", text->options.columns[i]);
        if (text->end.counts[slot])
            TRY(add_slot(text, slot, (struct field){.name = name, .flat = true}, error));
    }
    if (text->end.counts[WORD_SLOT])
        TRY(add_slot(text, WORD_SLOT,
                     (struct field){.name = "words", .kind = "string", .flat = true}, error));
    return group_fields(text, error);
}
