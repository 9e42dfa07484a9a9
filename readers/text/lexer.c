#include "readers/text/lexer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORD_PIECE = 2048,
    LOOKAHEAD = 4096,          /* Holds any one token, and what decides where it ends. */
    MAX_LINE_BYTES = 256 << 20 /* The filter needs a line in memory. */
};

void lexer_init(struct lexer *lexer, const struct input *file, const struct line_filter *filter,
                const struct excerpt *excerpt, struct spelling spelling)
{
    memset(lexer, 0, offsetof(struct lexer, window));
    lexer->file = file;
    lexer->filter = filter;
    lexer->excerpt = excerpt;
    lexer->spelling = spelling;
    lexer->takes_every_line = !excerpt && !line_filter_is_active(filter);
    if (excerpt)
        lexer->mark = excerpt->first;
    for (const char *at = " \t\r\n;,"; *at && !spelling.digit_groups && !spelling.hex_widths; at++)
        lexer->plain_enders |= (uint64_t)(*at != ',' || !spelling.decimal_comma) << *at;
}

void lexer_free(struct lexer *lexer)
{
    free(lexer->line);
}

/* Gives the bytes from the mark on: LOOKAHEAD of them, or all that the file has, then a NUL. */
static inline enum status look(struct lexer *lexer, char **text, struct error *error)
{
    uint64_t offset = lexer->mark.offset, window_end = lexer->window_offset + lexer->window_size;

    if (offset < lexer->window_offset || !lexer->window_size ||
        (offset + LOOKAHEAD > window_end && window_end < lexer->file->size)) {
        size_t size = min_u64(WINDOW_BYTES, lexer->file->size - offset);

        lexer->window_size = 0;
        TRY(input_read(lexer->file, offset, lexer->window, size, error));
        lexer->window[size] = '\0';
        lexer->window_offset = offset;
        lexer->window_size = size;
    }
    *text = lexer->window + (offset - lexer->window_offset);
    return STATUS_OK;
}

static size_t bytes_in_window(const struct lexer *lexer)
{
    return lexer->window_offset + lexer->window_size - lexer->mark.offset;
}

/* Lines that are left out may hold anything, even NUL. */
static size_t line_length(const char *text, size_t available)
{
    size_t length = strcspn(text, "\r\n");

    while (length < available && text[length] == '\0')
        length += 1 + strcspn(text + length + 1, "\r\n");
    return length;
}

/* Appends to the copy of the line. A NUL becomes a blank, so that the filter sees past it. */
static enum status copy_line(struct lexer *lexer, size_t *used, const char *text, size_t length,
                             struct error *error)
{
    if (*used + length > MAX_LINE_BYTES)
        return BAD_DATA(error,
                        "%s: line %" PRIu64 " is over the limit of %d MiB for choosing lines",
                        lexer->file->path, lexer->mark.line + 1, MAX_LINE_BYTES >> 20);
    if (*used + length >= lexer->line_capacity) {
        size_t capacity = 2 * (*used + length) + LOOKAHEAD;
        char *grown = realloc(lexer->line, capacity);

        if (!grown)
            return NO_MEMORY(error);
        lexer->line = grown;
        lexer->line_capacity = capacity;
    }

    char *copy = memcpy(lexer->line + *used, text, length), *end = copy + length;
    while ((copy = memchr(copy, '\0', (size_t)(end - copy))))
        *copy = ' ';
    *end = '\0';
    *used += length;
    return STATUS_OK;
}

/* Moves to the line's end. Unless `copied` is NULL, it copies the bytes on the way. */
static enum status pass_line(struct lexer *lexer, size_t *copied, struct error *error)
{
    for (size_t available = 0, length = 0; length == available;) {
        char *text;

        TRY(look(lexer, &text, error));
        available = bytes_in_window(lexer);
        length = line_length(text, available);
        if (copied)
            TRY(copy_line(lexer, copied, text, length, error));
        lexer->mark.offset += length;
        if (lexer->mark.offset == lexer->file->size)
            break;
    }
    return STATUS_OK;
}

bool excerpt_matches(const struct excerpt *excerpt, char *line)
{
    char *cut = line + strnlen(line, LOOKAHEAD), hidden = *cut;

    *cut = '\0';
    bool matches = !excerpt->expression || expression_matches(excerpt->expression, line);
    *cut = hidden;
    return matches;
}

/* Moves to the line's end, and gives the part of it that is taken, in `lexer->line`. */
static enum status filter_line(struct lexer *lexer, struct line_part *part, struct error *error)
{
    size_t length = 0;

    TRY(pass_line(lexer, &length, error));
    *part = line_filter_take(lexer->filter, &lexer->mark.lines, lexer->line, lexer->has_kept);
    lexer->line[part->end] = '\0';
    if (part->end && lexer->excerpt && !excerpt_matches(lexer->excerpt, lexer->line + part->begin))
        *part = (struct line_part){0};
    if (part->end && part->end < length)
        lexer->mark.cut_offset = lexer->mark.line_offset + part->end;
    return STATUS_OK;
}

/* Files that were joined have a byte-order mark at the start of each part. */
static void skip_byte_order_mark(struct lexer_mark *mark, const char *text)
{
    if (text[0] == '\xEF' && strncmp(text, BYTE_ORDER_MARK, 3) == 0)
        mark->line_offset = mark->offset += 3;
}

static enum status begin_line(struct lexer *lexer, const char *text, struct error *error)
{
    struct line_part part;

    skip_byte_order_mark(&lexer->mark, text);
    lexer->mark.line_is_filtered = true;
    if (lexer->takes_every_line)
        return STATUS_OK;
    TRY(filter_line(lexer, &part, error));
    if (part.end)
        lexer->mark.offset = lexer->mark.line_offset + part.begin;
    return STATUS_OK;
}

static void end_line(struct lexer_mark *mark, const char *text)
{
    mark->offset += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
    mark->line++;
    mark->line_offset = mark->offset;
    mark->cut_offset = 0;
    mark->line_is_filtered = mark->line_has_token = mark->inside_quotes = false;
}

enum status lexer_next_line(struct lexer *lexer, struct line *line, struct error *error)
{
    struct lexer_mark *mark = &lexer->mark;

    for (line->text = NULL; !line->text && mark->offset < lexer->file->size;) {
        struct line_part part;
        char *text;

        TRY(look(lexer, &text, error));
        line->mark = *mark;
        skip_byte_order_mark(mark, text);
        TRY(filter_line(lexer, &part, error));
        line->text = part.end ? lexer->line + part.begin : NULL;
        if (mark->offset < lexer->file->size) {
            TRY(look(lexer, &text, error));
            end_line(mark, text);
        }
    }
    return STATUS_OK;
}

static bool is_word_byte(const char *at)
{
    return is_digit(*at) || (unsigned)((*at | 0x20) - 'a') < 26 || *at == '_' ||
           ((unsigned char)*at >= 0x80 && !invisible_length(at));
}

/* The length of the sign and blanks at `at`, if they part an exponent's letter from its digits. */
static size_t exponent_gap(const char *word, const char *at)
{
    if (at == word || !strchr("eEdDqQpP", at[-1]))
        return 0;

    bool is_numeral = is_digit(word[0]) || word[0] == '.';
    bool has_point = is_numeral && memchr(word, '.', (size_t)(at - word));
    size_t gap = has_point ? strspn(at, " +-") : (size_t)(*at == '+' || *at == '-');
    size_t digits = gap <= 3 ? strspn(at + gap, "0123456789") : 0;
    bool follows_number = is_numeral || at == word + 1 || is_digit(at[-2]);

    return digits && follows_number && (at[gap + digits] != '.' || !is_digit(at[gap + digits + 1]))
               ? gap
               : 0;
}

/*
 * A dot between word bytes stays inside, so that "1.2.3" and "a.5" are not split into numbers. So
 * does an exponent, as in "0x1.8p+10", "1e+400", "1.5 E+10" and old Fortran's "0.5E 03".
 */
static size_t word_length(const char *text)
{
    size_t length = 0;

    for (size_t step = 1; step && length < MAX_WORD_PIECE; length += step) {
        const char *at = text + length;

        step =
            is_word_byte(at) || (*at == '.' && is_word_byte(at + 1)) ? 1 : exponent_gap(text, at);
    }
    return min_u64(length, MAX_WORD_PIECE);
}

/* Fortran's repeat count in "200*0.5", and the parts of "1.5*10^3" or "2**10", are exact. */
static bool begins_count_or_power(const char *text, size_t length)
{
    const char *after = text + length;

    return *after == '^' ||
           (*after == '*' &&
            (after[1] == '*' || after[1] == '^' || strncmp(after, "*10^", 4) == 0 ||
             (strspn(text, "0123456789") == length && after[1] > ' ')));
}

/* 0 unless a number begins here. Digits that touch letters are a name or a hash, and no number. */
static size_t number_length(const struct lexer *lexer, const char *text, struct decimal *number)
{
    uint64_t hex_widths = lexer->spelling.hex_widths;
    size_t width = hex_widths ? strspn(text, HEX_DIGITS) : 0;

    if (lexer->mark.inside_word ||
        (width && hex_widths >> min_u64(width, 63) & 1 && word_length(text) == width))
        return 0;

    size_t length = number_scan(text, &lexer->spelling, number);
    size_t suffix = length ? word_length(text + length) : 0;
    bool is_imaginary = suffix == 1 && strchr("ijJ", text[length]);
    return suffix && !is_imaginary ? 0 : length;
}

static void scan_token(struct lexer *lexer, const char *text, struct token *token)
{
    size_t length = number_length(lexer, text, &token->number);
    size_t power = *text == '^' ? 1 : *text == '*' && text[1] == '*' ? 2 : 0;

    token->kind = length && !begins_count_or_power(text, length) ? TOKEN_NUMBER : TOKEN_WORD;
    if (power) {
        power += text[power] == '(' || text[power] == '{';
        length = power + number_length(lexer, text + power, &token->number);
    } else if (!length) {
        length = max_u64(1, word_length(text));
    }
    token->text = text;
    token->length = length;
    token->starts_line = !lexer->mark.line_has_token;
    lexer->mark.line_has_token = true;
    lexer->mark.inside_word = length == MAX_WORD_PIECE && word_length(text + length) > 0;
    lexer->mark.offset += length;
}

/* No token reaches into the part of its line that is left out, as in "1 2 3END". */
static void scan_token_before_cut(struct lexer *lexer, char *text, struct token *token)
{
    char *cut = text + min_u64(lexer->mark.cut_offset - lexer->mark.offset, bytes_in_window(lexer));
    char hidden = *cut;

    *cut = '\0';
    scan_token(lexer, text, token);
    *cut = hidden;
}

static void add_separator(struct gap *gap, struct lexer_mark *mark, char symbol)
{
    if (symbol == ',' || symbol == ';') {
        gap->delimiters = gap->is_tabs ? 1 : gap->delimiters + 1;
        gap->is_tabs = false;
    } else if (symbol == '\t' && (gap->is_tabs || !gap->delimiters)) {
        gap->delimiters++;
        gap->is_tabs = true;
    } else if (symbol == '"') {
        gap->opens_quote = mark->inside_quotes = !mark->inside_quotes;
    }
    mark->offset++;
}

enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error)
{
    struct lexer_mark *mark = &lexer->mark;
    uint64_t previous_end = mark->offset;
    uint64_t last_line = lexer->excerpt ? lexer->excerpt->last_line : UINT64_MAX;
    struct gap gap = {0};

    while (mark->offset < lexer->file->size && mark->line <= last_line) {
        char *text;

        TRY(look(lexer, &text, error));
        if (!mark->line_is_filtered) {
            TRY(begin_line(lexer, text, error));
        } else if (*text == '\n' || *text == '\r') {
            gap = (struct gap){.trailing_delimiters =
                                   mark->line_has_token ? gap.delimiters : gap.trailing_delimiters};
            end_line(mark, text);
        } else if (mark->cut_offset && mark->offset >= mark->cut_offset) {
            TRY(pass_line(lexer, NULL, error));
        } else if (!*text) {
            return BAD_DATA(error,
                            "%s: line %" PRIu64 " has a NUL byte, so the file is binary or "
                            "UTF-16; text must be ASCII or UTF-8",
                            lexer->file->path, mark->line + 1);
        } else if (*text <= ';' && strchr(SEPARATORS, *text)) {
            gap.is_comma = *text == ',' && mark->offset == previous_end && mark->line_has_token;
            add_separator(&gap, mark, *text);
        } else if (invisible_length(text)) {
            gap.is_unusual = true;
            mark->offset += invisible_length(text);
        } else {
            token->gap = gap;
            token->gap.is_quoted = mark->inside_quotes;
            if (mark->cut_offset)
                scan_token_before_cut(lexer, text, token);
            else
                scan_token(lexer, text, token);
            return STATUS_OK;
        }
    }
    *token = (struct token){.kind = TOKEN_END, .text = "", .starts_line = true};
    token->gap.trailing_delimiters =
        mark->line_has_token ? gap.delimiters : gap.trailing_delimiters;
    return STATUS_OK;
}

void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size)
{
    const struct lexer_mark *mark = &lexer->mark;

    append(text, size, "line %" PRIu64 ", column %" PRIu64, mark->line + 1,
           mark->offset - token->length - mark->line_offset + 1);
}
