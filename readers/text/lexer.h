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
    const struct input *file;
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

void lexer_init(struct lexer *lexer, const struct input *file, const struct line_filter *filter,
                const struct excerpt *excerpt, struct spelling spelling);

/* To go on from another place, assign `lexer->mark` first. */
enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error);

/* Moves over the next line that the filter takes. Not to be mixed with lexer_next. */
enum status lexer_next_line(struct lexer *lexer, struct line *line, struct error *error);

/* The fast path of lexer_next, over plain numbers that follow one another in the window. */
struct plain_run {
    const char *at, *limit;
    const char *line; /* The start of the latest line, if the run has left its first. */
    uint64_t line_number;
    uint64_t enders; /* A bit for each byte that may follow a number. */
    bool takes_every_line;
};

enum {
    MAX_PLAIN_GAP = 32
};

/* False if the next token needs lexer_next. */
ALWAYS_INLINE bool plain_run_begin(struct plain_run *run, const struct lexer *lexer)
{
    const struct lexer_mark *mark = &lexer->mark;
    uint64_t position = mark->offset - lexer->window_offset;
    uint64_t comma = lexer->spelling.point == ',' ? 0 : UINT64_C(1) << ',';

    if (position >= lexer->window_size || lexer->window_size < MAX_PLAIN_GAP + PLAIN_REACH ||
        !mark->line_has_token || mark->inside_word || lexer->spelling.only_words)
        return false;
    *run = (struct plain_run){lexer->window + position,
                              lexer->window + (lexer->window_size - MAX_PLAIN_GAP - PLAIN_REACH),
                              NULL,
                              mark->line,
                              comma | UINT64_C(1) << ' ' | 1U << '\t' | 1U << '\r' | 1U << '\n',
                              lexer->takes_every_line};
    return true;
}

/* If it declines, the run has not moved. */
ALWAYS_INLINE bool plain_run_next(struct plain_run *run, struct token *token)
{
    const char *gap = run->at, *at = gap, *line = NULL;

    if (gap >= run->limit)
        return false;
    for (; (unsigned char)*at <= ','; at++) {
        if (*at == '\n' && !line && run->takes_every_line)
            line = at + 1;
        else if (at >= gap + MAX_PLAIN_GAP ||
                 (*at != ' ' && *at != ',' && *at != '\t' && (*at != '\r' || at[1] != '\n')))
            return false;
    }

    const char *end = plain_scan(at, &token->number);
    if (!end || (unsigned char)*end > ',' || !(run->enders >> *end & 1))
        return false;
    token->kind = TOKEN_NUMBER;
    token->text = at;
    token->length = (size_t)(end - at);
    token->starts_line = line != NULL;
    token->follows_comma = *gap == ',' && at == gap + 1;
    if (line) {
        run->line = line;
        run->line_number++;
    }
    run->at = end;
    return true;
}

/* Moves the lexer to where the run stands. */
ALWAYS_INLINE void plain_run_end(const struct plain_run *run, struct lexer *lexer)
{
    lexer->mark.offset = lexer->window_offset + (uint64_t)(run->at - lexer->window);
    lexer->mark.line = run->line_number;
    if (run->line)
        lexer->mark.line_offset = lexer->window_offset + (uint64_t)(run->line - lexer->window);
}

/* Adds "line 3, column 14" for the latest token. Columns count bytes. */
void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size);

#endif
