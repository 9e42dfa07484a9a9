/* The source over a text file: opening it, and reads from its fields. */
#include <ctype.h>
#include <stdlib.h>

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

static size_t count_columns(const struct text_column columns[MAX_FORMAT_COLUMNS])
{
    size_t count = 0;

    while (count < MAX_FORMAT_COLUMNS && columns[count].name)
        count++;
    return count;
}

static const struct source_ops text_ops = {
    .read_range = read_range,
    .read_records = read_records,
    .locate = locate,
    .narrow = text_narrow,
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
    enum status status = text_load(text, error);
    if (status != STATUS_BAD_DATA || !(text->filter.start || text->filter.end) ||
        format->is_unknown)
        return status;
    /* What stands beside the markers may be no part of this format, as in "Output (64 cells):". */
    text->filter.takes_marker_lines = false;
    return text_load(text, &(struct error){0}) == STATUS_OK ? STATUS_OK : status;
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
    return text_load(again, error);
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
