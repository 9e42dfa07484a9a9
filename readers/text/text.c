/* The source over a text file: its fields, and reads from them. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/text/walker.h"

enum {
    MAX_COLUMN = 1 << 20
};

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

static struct walker *walker_of(struct source *source, struct cursor *cursor)
{
    if (!cursor->state) {
        cursor->state = walker_new(as_text(source));
        cursor->release = walker_free;
    }
    return cursor->state;
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    struct walker *walker = walker_of(source, cursor);

    if (!walker)
        return NO_MEMORY(error);
    if (field->type == DTYPE_DECIMAL) {
        struct slot_range ranges[WORD_SLOT] = {0};

        ranges[slot_of(field)] = (struct slot_range){first, count, values};
        return walker_read(walker, ranges, error);
    }
    for (size_t at = 0; at < count; at++) {
        TRY(walker_find(walker, slot_of(field), first + at, error));
        TRY(copy_word(walker, &cursor->contents, (struct bytes *)values + at, error));
    }
    return STATUS_OK;
}

static enum status read_records(struct source *source, const struct field_buffer *members,
                                size_t member_count, const struct box *box, struct cursor *cursor,
                                struct error *error)
{
    const struct shape *records = members->field->records;
    uint64_t first = box_index(records, box, 0), count = box_count(records, box);
    struct walker *walker = walker_of(source, cursor);
    struct slot_range ranges[WORD_SLOT] = {0};

    for (size_t i = 0; i < member_count; i++) {
        uint64_t each = members[i].field->shape.count / records->count;

        ranges[slot_of(members[i].field)] =
            (struct slot_range){first * each, count * each, members[i].values};
    }
    return walker ? walker_read(walker, ranges, error) : NO_MEMORY(error);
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
    walker_free(walker);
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
    return group_fields(text, error);
}

static size_t count_columns(const struct text_column columns[MAX_FORMAT_COLUMNS])
{
    size_t count = 0;

    while (count < MAX_FORMAT_COLUMNS && columns[count].name)
        count++;
    return count;
}

/* Goes through the file once, to see how the user's markers and expressions fare. */
static enum status survey(struct text_source *text, struct error *error)
{
    memset(text->has_kept, 0, text->filter.keep_count);
    text->excerpt = NULL;
    if (!text_format_picks(text->format)) {
        TRY(text_measure(text, error));
        text->ended = text->end.mark.lines;
        return STATUS_OK;
    }

    struct walker *walker = walker_new(text);
    if (!walker)
        return NO_MEMORY(error);
    walker->lexer.has_kept = text->has_kept;

    enum status status = picks_find(&text->picks, &walker->lexer, text->format, error);
    text->ended = text->picks.ended;
    walker_free(walker);
    return status;
}

static enum status apply_markers(struct text_source *text, struct error *error)
{
    TRY(survey(text, error));
    /* A golden is often the bare result, already cut out of its log. */
    if (text->is_golden && line_filter_missing(&text->filter, &text->ended) &&
        !text->ended.saw_start) {
        text->filter.start = text->filter.end = NULL;
        TRY(survey(text, error));
    }

    const char *marker = line_filter_missing(&text->filter, &text->ended);
    if (marker)
        return FAULT(error, CAUSE_MISSING, "%s: the marker \"%s\" was never found%s",
                     text->opened.file.path, marker,
                     text->ended.saw_start ? " after the start marker" : "");
    return STATUS_OK;
}

enum status text_check_kept(const struct text_source *text, struct error *error)
{
    for (size_t i = 0; i < text->filter.keep_count; i++)
        if (!text->has_kept[i])
            return TROUBLE(error, "keep_lines \"%.200s\" matches no line of results in %s",
                           text->options.keep_lines.items[i], text->opened.file.path);
    return STATUS_OK;
}

static enum status pick_results(struct text_source *text, struct error *error)
{
    enum status status =
        picks_choose(&text->picks, text->opened.file.path, text->format, &text->excerpt, error);

    if (status != STATUS_OK && text->reader && text->reader->missing_hint)
        append(error->message, MESSAGE_SIZE, "; %s", text->reader->missing_hint);
    if (text->takes_answer_only)
        text->excerpt = &text->picks.findings[PICK_ANSWER].excerpt;
    return status == STATUS_OK ? text_measure(text, error) : status;
}

/* Two files of titles or error messages can be equal, and show nothing about a benchmark. */
static enum status check_has_results(const struct text_source *text, struct error *error)
{
    const char *path = text->opened.file.path;
    const uint64_t *counts = text->end.counts + text->header_count;
    uint64_t values = 0;

    if (text->end.next.row == 0)
        return FAULT(error, CAUSE_MISSING, "%s: %s", path,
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

static enum status check_sorted(struct text_source *text, struct error *error)
{
    struct view view = {&text->opened.source, &text->opened.source.fields[0]};
    struct decimal numbers[256];
    struct cursor cursor = {0};
    enum status status = STATUS_OK;
    uint64_t total = view.field->shape.count;
    double previous = -INFINITY;

    for (uint64_t first = 0; first < total && status == STATUS_OK; first += COUNT_OF(numbers)) {
        size_t count = min_u64(COUNT_OF(numbers), total - first);

        status = view_read_range(view, first, count, numbers, &cursor, error);
        for (size_t i = 0; i < count && status == STATUS_OK; i++) {
            if (numbers[i].value < previous)
                status = BAD_DATA(error, "%s: its values are not sorted; %s",
                                  text->opened.file.path, text->format->if_unsorted);
            previous = numbers[i].value;
        }
    }
    cursor_release(&cursor);
    return status;
}

/* Makes the fields anew, from the lines that are now chosen. */
static enum status load(struct text_source *text, struct error *error)
{
    text->opened.source.field_count = 0;
    TRY(apply_markers(text, error));
    if (text->is_golden)
        TRY(text_check_kept(text, error));
    if (text_format_picks(text->format))
        TRY(pick_results(text, error));
    TRY(check_has_results(text, error));
    if (text->options.column_count && text->outline.has_double_tabs && text->outline.ragged_line)
        return BAD_DATA(error,
                        "%s: line %" PRIu64 " has more or fewer numbers than the one before, "
                        "and some tabs may stand for empty cells; for bounds by column, part the "
                        "cells with commas",
                        text->opened.file.path, text->outline.ragged_line);
    TRY(text_find_indices(text, error));
    TRY(add_fields(text, error));
    return text->is_golden && text->format->if_unsorted ? check_sorted(text, error) : STATUS_OK;
}

/*
 * A log may hold more than the other file ever did: something beside its markers, or more than the
 * program's answer. That is dropped, unless the other file is a log of a run, which must have it.
 */
static enum status narrow(struct source *source, const struct source *other_source,
                          struct error *error)
{
    struct text_source *text = as_text(source);
    const struct text_source *other = as_text(other_source);
    uint64_t rows = text->end.next.row;

    if (text->ended.marker_rows && rows > text->ended.marker_rows &&
        (!other || (!other->filter.start && !other->filter.end && rows > other->end.next.row))) {
        text->filter.takes_marker_lines = false;
        if (load(text, error) != STATUS_OK) { /* They were needed after all. */
            text->filter.takes_marker_lines = true;
            TRY(load(text, error));
        }
    }
    if (other && text->excerpt == &text->picks.findings[PICK_WIDER].excerpt &&
        text->format == other->format && (!other->excerpt || other->is_golden) &&
        other->end.next.row == text->picks.findings[PICK_ANSWER].rows) {
        text->takes_answer_only = true;
        TRY(load(text, error));
    }
    return STATUS_OK;
}

static const struct source_ops text_ops = {
    .read_range = read_range,
    .read_records = read_records,
    .locate = locate,
    .narrow = narrow,
    .align = text_align,
    .review = text_review,
    .finish = input_source_finish,
    .close = close_text,
};

struct text_source *as_text(const struct source *source)
{
    return source->ops == &text_ops ? (struct text_source *)source : NULL;
}

static enum status assign_columns(struct text_source *text, struct error *error)
{
    const struct text_options *options = &text->options;

    if (options->column_count && text->format->shape[0])
        return TROUBLE(error, "this reader names its fields, so give their bounds with --field, "
                              "not by column");
    for (size_t i = 0; i < options->column_count; i++)
        text->column_limit = max_u64(text->column_limit, options->columns[i]);
    if (text->column_limit > MAX_COLUMN)
        return TROUBLE(error, "column %zu is past the limit of %d", text->column_limit, MAX_COLUMN);
    if (!(text->column_slots = arena_alloc(&text->opened.source.arena, text->column_limit + 1)))
        return NO_MEMORY(error);
    for (size_t i = 0; i < options->column_count; i++)
        text->column_slots[options->columns[i] - 1] =
            (uint8_t)(text->header_count + text->record_count + i);
    return STATUS_OK;
}

/* Sets up all but the fields. */
static enum status create(struct input *file, const struct text_format *format,
                          const struct read_options *options, struct source **source,
                          struct error *error)
{
    struct text_source *text = input_source_new(sizeof *text, &text_ops, file);

    if (!text)
        return NO_MEMORY(error);
    *source = &text->opened.source;
    (*source)->unpaired_advice =
        "words and columns pair only with text, and --ignore-lines leaves out a title";
    text->format = format;
    text->reader = options->reader;
    text->options = options->text;
    text->spelling = (struct spelling){.decimal_comma = options->text.decimal_comma,
                                       .digit_groups = options->text.digit_groups,
                                       .hex_widths = format->is_hexadecimal ? UINT64_MAX : 0};
    text->is_golden = options->is_golden;
    text->header_count = count_columns(format->header);
    text->record_count = count_columns(format->record);
    TRY(assign_columns(text, error));
    TRY(line_filter_init(&text->filter, &options->text, error));
    text->filter.hides_simulator = text_format_picks(format);
    text->filter.skips_labels = !format->has_words;
    text->filter.takes_marker_lines = true;
    text->has_kept = arena_alloc(&(*source)->arena, text->filter.keep_count + 1);
    return text->has_kept ? STATUS_OK : NO_MEMORY(error);
}

enum status text_open(struct input *file, const struct text_format *format,
                      const struct read_options *options, struct source **source,
                      struct error *error)
{
    TRY(create(file, format, options, source, error));

    struct text_source *text = as_text(*source);
    enum status status = load(text, error);
    if (status != STATUS_BAD_DATA || !(text->filter.start || text->filter.end) ||
        format->is_unknown)
        return status;
    /* What stands beside the markers may be no part of this format, as in "Output (64 cells):". */
    text->filter.takes_marker_lines = false;
    return load(text, &(struct error){0}) == STATUS_OK ? STATUS_OK : status;
}

enum status text_reopen(const struct text_source *text, struct spelling spelling,
                        struct source **copy, struct error *error)
{
    struct input file = input_slice(&text->opened.file, 0, text->opened.file.size);
    struct read_options options = {
        .reader = text->reader, .is_golden = text->is_golden, .text = text->options};

    TRY(create(&file, text->format, &options, copy, error));

    struct text_source *again = as_text(*copy);
    again->spelling = spelling;
    again->filter.takes_marker_lines = text->filter.takes_marker_lines;
    again->takes_answer_only = text->takes_answer_only;
    again->is_second_reading = true;
    return load(again, error);
}

static enum status open_any_text(struct input *file, const struct read_options *options,
                                 struct source **source, struct error *error)
{
    static const struct text_format any_text = {.record = {{.name = "numbers"}},
                                                .has_words = true,
                                                .may_lack_values = true,
                                                .is_unknown = true};

    return text_open(file, &any_text, options, source, error);
}

const struct reader text_reader = {
    .name = "text",
    .summary = "any text: numbers by value, other words exactly",
    .open = open_any_text,
};
