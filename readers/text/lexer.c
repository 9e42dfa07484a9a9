#include "readers/text/lexer.h"

#include <inttypes.h>
#include <string.h>

#include "readers/text/number.h"

enum {
    MAX_WORD_PIECE = 2048,
    LOOKAHEAD = LINE_HEAD_BYTES + 16, /* Holds a line's head, or any one token. */
};

void lexer_init(struct lexer *lexer, const struct input *file, const struct line_filter *filter,
                const struct excerpt *excerpt, struct spelling spelling)
{
    lexer->file = file;
    lexer->filter = filter;
    lexer->excerpt = excerpt;
    lexer->spelling = spelling;
    lexer->takes_every_line = !excerpt && !line_filter_is_active(filter);
    lexer->mark = excerpt ? excerpt->first : (struct lexer_mark){0};
    lexer->window_offset = lexer->window_size = 0;
}

static bool is_word_byte(char symbol)
{
    return is_digit(symbol) || (unsigned)((symbol | 0x20) - 'a') < 26 || symbol == '_' ||
           (unsigned char)symbol >= 0x80;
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

static enum status skip_to_line_end(struct lexer *lexer, struct error *error)
{
    while (lexer->mark.offset < lexer->file->size) {
        char *text;

        TRY(look(lexer, &text, error));
        size_t available = bytes_in_window(lexer), length = line_length(text, available);
        lexer->mark.offset += length;
        if (length < available)
            break;
    }
    return STATUS_OK;
}

static void skip_byte_order_mark(struct lexer_mark *mark, char **text)
{
    if (mark->offset == 0 && strncmp(*text, "\xEF\xBB\xBF", 3) == 0) {
        mark->offset = mark->line_offset = 3;
        *text += 3;
    }
}

/* Fills `lexer->head` from the line at the mark, and says whether the filters take it. */
static bool takes_line(struct lexer *lexer, const char *text)
{
    size_t length = min_u64(strcspn(text, "\r\n"), LINE_HEAD_BYTES);
    const regex_t *pattern = lexer->excerpt ? lexer->excerpt->pattern : NULL;

    memcpy(lexer->head, text, length);
    lexer->head[length] = '\0';
    return line_filter_takes(lexer->filter, &lexer->mark.lines, lexer->head) &&
           (!pattern || regexec(pattern, lexer->head, 0, NULL, 0) == 0);
}

static enum status begin_line(struct lexer *lexer, char *text, struct error *error)
{
    skip_byte_order_mark(&lexer->mark, &text);
    lexer->mark.line_is_taken = true;
    return lexer->takes_every_line || takes_line(lexer, text) ? STATUS_OK
                                                              : skip_to_line_end(lexer, error);
}

static void end_line(struct lexer_mark *mark, const char *text)
{
    mark->offset += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
    mark->line++;
    mark->line_offset = mark->offset;
    mark->line_is_taken = mark->line_has_token = false;
}

enum status lexer_next_line(struct lexer *lexer, struct line *line, struct error *error)
{
    struct lexer_mark *mark = &lexer->mark;

    for (line->text = NULL; !line->text && mark->offset < lexer->file->size;) {
        char *text;

        TRY(look(lexer, &text, error));
        line->mark = *mark;
        skip_byte_order_mark(mark, &text);
        line->text = takes_line(lexer, text) ? lexer->head : NULL;
        TRY(skip_to_line_end(lexer, error));
        if (mark->offset < lexer->file->size) {
            TRY(look(lexer, &text, error));
            end_line(mark, text);
        }
    }
    return STATUS_OK;
}

/* A dot between word bytes stays inside, so that "1.2.3" and "a.5" are not split into numbers. */
static size_t word_length(const char *text)
{
    size_t length = 0;

    while (length < MAX_WORD_PIECE &&
           (is_word_byte(text[length]) || (text[length] == '.' && is_word_byte(text[length + 1]))))
        length++;
    return length;
}

static void scan_token(struct lexer *lexer, const char *text, struct token *token)
{
    size_t length = lexer->mark.inside_word || lexer->spelling.only_words
                        ? 0
                        : number_scan(text, lexer->spelling.point, &token->number);

    token->kind = TOKEN_NUMBER;
    /* Digits that touch letters are a name or a hash, which no tolerance should reach. */
    if (length == 0 || word_length(text + length) > 0) {
        token->kind = TOKEN_WORD;
        length = max_u64(1, word_length(text));
    }
    token->text = text;
    token->length = length;
    token->starts_line = !lexer->mark.line_has_token;
    lexer->mark.line_has_token = true;
    lexer->mark.inside_word = length == MAX_WORD_PIECE && word_length(text + length) > 0;
    lexer->mark.offset += length;
}

enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error)
{
    struct lexer_mark *mark = &lexer->mark;
    uint64_t previous_end = mark->offset;
    uint64_t last_line = lexer->excerpt ? lexer->excerpt->last_line : UINT64_MAX;
    bool saw_comma = false;

    while (mark->offset < lexer->file->size && mark->line <= last_line) {
        char *text;

        TRY(look(lexer, &text, error));
        if (!mark->line_is_taken) {
            TRY(begin_line(lexer, text, error));
        } else if (*text && strchr(SEPARATORS, *text)) {
            saw_comma = *text == ',';
            mark->offset++;
        } else if (*text == '\n' || *text == '\r') {
            end_line(mark, text);
        } else if (*text) {
            token->follows_comma = saw_comma && mark->offset == previous_end + 1;
            scan_token(lexer, text, token);
            return STATUS_OK;
        } else {
            return BAD_DATA(error,
                            "%s: line %" PRIu64 " has a NUL byte, so the file is binary or "
                            "UTF-16; text must be ASCII or UTF-8",
                            lexer->file->path, mark->line + 1);
        }
    }
    *token = (struct token){.kind = TOKEN_END, .text = "", .starts_line = true};
    return STATUS_OK;
}

void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size)
{
    const struct lexer_mark *mark = &lexer->mark;

    append(text, size, "line %" PRIu64 ", column %" PRIu64, mark->line + 1,
           mark->offset - token->length - mark->line_offset + 1);
}
