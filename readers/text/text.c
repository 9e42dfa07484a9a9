/* The source over a text file: its fields, and reads from them. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/text/walker.h"

static size_t slot_of(const struct field *field)
{
    return *(const size_t *)field->detail;
}

static enum status copy_word(const struct walker *walker, struct arena *arena, struct bytes *word,
                             struct error *error)
{
    char *copy = arena_copy(arena, walker->token.text, walker->token.length);

    if (!copy)
        return NO_MEMORY(error);
    for (char *at = copy; walker->text->options.ignore_case && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    *word = (struct bytes){copy, walker->token.length};
    return STATUS_OK;
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    if (!cursor->state) {
        cursor->state = walker_new((struct text_source *)source);
        cursor->release = free;
    }

    struct walker *walker = cursor->state;
    if (!walker)
        return NO_MEMORY(error);
    if (field->type == DTYPE_DECIMAL && count > 0)
        return walker_read(walker, slot_of(field), first, count, values, error);
    for (size_t at = 0; at < count; at++) {
        TRY(walker_find(walker, slot_of(field), first + at, error));
        TRY(copy_word(walker, &cursor->contents, (struct bytes *)values + at, error));
    }
    return STATUS_OK;
}

static void locate(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE])
{
    struct walker *walker = walker_new((struct text_source *)source);
    struct error ignored;

    if (walker && walker_find(walker, slot_of(field), index, &ignored) == STATUS_OK) {
        if (!field->axes)
            place[0] = '\0';
        append(place, PLACE_SIZE, "%s", field->axes ? " (" : "");
        lexer_append_place(&walker->lexer, &walker->token, place, PLACE_SIZE);
        append(place, PLACE_SIZE, "%s", field->axes ? ")" : "");
    }
    free(walker);
}

static void close_text(struct source *source)
{
    struct text_source *text = (struct text_source *)source;

    free(text->checkpoints);
    picks_free(&text->picks);
    line_filter_free(&text->filter);
    input_source_close(source);
}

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
            status = read_range(source, &source->fields[slot], 0, 1, &number, &cursor, error);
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
    if (width > 1 && width < numbers && text->end.counts[0] == text->end.next.number) {
        dims[0] = numbers / width;
        dims[1] = width;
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

static enum status add_fields(struct text_source *text, struct error *error)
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
    return STATUS_OK;
}

static size_t count_columns(const struct text_column columns[MAX_FORMAT_COLUMNS])
{
    size_t count = 0;

    while (count < MAX_FORMAT_COLUMNS && columns[count].name)
        count++;
    return count;
}

/* Goes through the file once, to see how the user's markers fare. */
static enum status survey(struct text_source *text, struct line_state *ended, struct error *error)
{
    if (text_format_picks(text->format)) {
        TRY(picks_find(&text->picks, &text->opened.file, text->format, &text->filter, error));
        *ended = text->picks.ended;
    } else {
        TRY(text_index(text, error));
        *ended = text->end.mark.lines;
    }
    return STATUS_OK;
}

static enum status apply_markers(struct text_source *text, struct error *error)
{
    struct line_state ended;

    TRY(survey(text, &ended, error));
    /* A golden is often the bare result, already cut out of its log. */
    if (text->is_golden && line_filter_missing(&text->filter, &ended) && !ended.saw_start) {
        text->filter.start = text->filter.end = NULL;
        TRY(survey(text, &ended, error));
    }

    const char *marker = line_filter_missing(&text->filter, &ended);
    if (marker)
        return BAD_DATA(error, "%s: the marker \"%s\" was never found%s", text->opened.file.path,
                        marker, ended.saw_start ? " after the start marker" : "");
    return STATUS_OK;
}

static enum status pick_results(struct text_source *text, const struct reader *reader,
                                struct error *error)
{
    enum status status =
        picks_choose(&text->picks, text->opened.file.path, text->format, &text->excerpt, error);

    if (status != STATUS_OK && reader && reader->missing_hint)
        append(error->message, MESSAGE_SIZE, "; %s", reader->missing_hint);
    return status == STATUS_OK ? text_index(text, error) : status;
}

/* Two files of titles or error messages can be equal, and show nothing about a benchmark. */
static enum status check_has_results(const struct text_source *text, struct error *error)
{
    const char *path = text->opened.file.path;
    const uint64_t *counts = text->end.counts + text->header_count;
    uint64_t values = 0;

    if (text->end.next.row == 0)
        return BAD_DATA(error, "%s: %s", path,
                        line_filter_is_active(&text->filter) ? "no line holds a result"
                                                             : "the file is empty but for spacing");
    for (size_t i = 0; i < text->record_count + text->options.column_count; i++)
        if (i >= text->record_count || text->format->record[i].role == TEXT_DATA)
            values += counts[i];
    if (values == 0 && !text->format->may_lack_values && !text->format->shape[0])
        return BAD_DATA(error, "%s: expected this benchmark's results, found none of its values",
                        path);
    return STATUS_OK;
}

/* A log gives up what surrounds its answer, if the other side never had more than the answer. */
static enum status narrow(struct text_source *log, const struct text_source *other,
                          struct error *error)
{
    const struct pick_finding *answer = &log->picks.findings[PICK_ANSWER];

    if (log->excerpt != &log->picks.findings[PICK_WIDER].excerpt || log->format != other->format ||
        other->end.next.row != answer->rows || (other->excerpt && !other->is_golden))
        return STATUS_OK;
    log->excerpt = &answer->excerpt;
    log->opened.source.field_count = 0;

    enum status status = text_index(log, error);
    error->source = &log->opened.source;
    return status == STATUS_OK ? add_fields(log, error) : status;
}

static enum status align(struct source *golden, struct source *actual, struct error *error)
{
    TRY(narrow((struct text_source *)golden, (struct text_source *)actual, error));
    TRY(narrow((struct text_source *)actual, (struct text_source *)golden, error));
    return text_align(golden, actual, error);
}

enum status text_open(struct input *file, const struct text_format *format,
                      const struct read_options *options, struct source **source,
                      struct error *error)
{
    static const struct source_ops ops = {
        .read_range = read_range,
        .locate = locate,
        .align = align,
        .finish = input_source_finish,
        .close = close_text,
    };
    struct text_source *text = input_source_new(sizeof *text, &ops, file);

    if (!text)
        return NO_MEMORY(error);
    *source = &text->opened.source;
    (*source)->unpaired_advice =
        "words and columns pair only with text, and --ignore-lines leaves out a title";
    text->format = format;
    text->options = options->text;
    text->is_golden = options->is_golden;
    text->header_count = count_columns(format->header);
    text->record_count = count_columns(format->record);
    if (format->shape[0]) /* Its columns have names, and must all keep the stated shape. */
        text->options.column_count = 0;
    TRY(line_filter_init(&text->filter, &options->text, error));
    TRY(apply_markers(text, error));
    if (text_format_picks(format))
        TRY(pick_results(text, options->reader, error));
    TRY(check_has_results(text, error));
    return add_fields(text, error);
}

static enum status open_any_text(struct input *file, const struct read_options *options,
                                 struct source **source, struct error *error)
{
    static const struct text_format any_text = {
        .record = {{.name = "numbers"}}, .has_words = true, .may_lack_values = true};

    return text_open(file, &any_text, options, source, error);
}

const struct reader text_reader = {
    .name = "text",
    .summary = "any text: numbers by value, other words exactly",
    .open = open_any_text,
};
