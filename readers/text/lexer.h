/* Splits a text file into numbers and words, through a window of fixed size. */
#ifndef READERS_TEXT_LEXER_H
#define READERS_TEXT_LEXER_H

#include "readers/text/lines.h"
#include "readers/text/plain.h"

#define SEPARATORS " ,\t;\f\v"

enum {
    WINDOW_BYTES = 32 << 10
};

enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_WORD
};

/* A punctuation mark is a word of its own. Valid until the next token. */
struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
    struct decimal number; /* Not yet converted. */
    bool starts_line;      /* The first token on its line. */
    bool follows_comma;    /* Only a comma parts it from the token before. */
};

/* All that is needed to go on from a place. Zeroed, it is the top of the file. */
struct lexer_mark {
    uint64_t offset;
    uint64_t line; /* From 0. */
    uint64_t line_offset;
    struct line_state lines;
    bool line_is_taken, line_has_token;
    bool inside_word; /* A very long word comes in pieces. */
};

/* Some lines of a file: those in a range that match a pattern. */
struct excerpt {
    struct lexer_mark first; /* At the start of a line. */
    uint64_t last_line;
    const regex_t *pattern; /* Or NULL. */
};

struct spelling {
    char point;
    bool only_words;
};

/* The head of a line. */
struct line {
    const char *text; /* NULL at the end of the file. Valid until the next line. */
    struct lexer_mark mark;
};

struct lexer {
    const struct file *file;
    const struct line_filter *filter;
    const struct excerpt *excerpt; /* NULL for the whole file. */
    struct spelling spelling;
    bool takes_every_line;
    struct lexer_mark mark;
    uint64_t window_offset;
    size_t window_size;
    char head[LINE_HEAD_BYTES + 1];
    char window[WINDOW_BYTES + 1];
};

void lexer_init(struct lexer *lexer, const struct file *file, const struct line_filter *filter,
                const struct excerpt *excerpt, struct spelling spelling);

/* To go on from another place, assign `lexer->mark` first. */
enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error);

/* Moves over the next line that the filter takes. Not to be mixed with lexer_next. */
enum status lexer_next_line(struct lexer *lexer, struct line *line, struct error *error);

static inline bool ends_plain_number(char symbol)
{
    return symbol == '\n' || symbol == ' ' || symbol == ',' || symbol == '\t' || symbol == '\r';
}

/* The fast path of lexer_next, for a plain number close by. If it declines, nothing has moved. */
ALWAYS_INLINE bool lexer_next_plain(struct lexer *lexer, struct token *token)
{
    enum {
        MAX_GAP = 32
    };
    struct lexer_mark *mark = &lexer->mark;
    uint64_t position = mark->offset - lexer->window_offset;

    if (position >= lexer->window_size || lexer->window_size - position < MAX_GAP + PLAIN_REACH ||
        !mark->line_has_token || mark->inside_word || lexer->spelling.only_words)
        return false;

    const char *gap = lexer->window + position, *at = gap, *line = NULL;
    for (; at < gap + MAX_GAP && (unsigned char)*at <= ','; at++) {
        if (*at == '\n' && !line && lexer->takes_every_line)
            line = at + 1;
        else if (*at != ' ' && *at != ',' && *at != '\t' && (*at != '\r' || at[1] != '\n'))
            return false;
    }

    const char *end = plain_scan(at, &token->number);
    if (!end || !ends_plain_number(*end) || *end == lexer->spelling.point)
        return false;
    token->kind = TOKEN_NUMBER;
    token->text = at;
    token->length = (size_t)(end - at);
    token->starts_line = line != NULL;
    token->follows_comma = *gap == ',' && at == gap + 1;
    if (line) {
        mark->line++;
        mark->line_offset = mark->offset + (uint64_t)(line - gap);
    }
    mark->offset += (uint64_t)(end - gap);
    return true;
}

/* Adds "line 3, column 14" for the latest token. Columns count bytes. */
void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size);

#endif
