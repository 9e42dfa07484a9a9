/* Splits a text file into numbers and words, through a window of fixed size. */
#ifndef READERS_TEXT_LEXER_H
#define READERS_TEXT_LEXER_H

#include "readers/text/lines.h"
#include "readers/text/number.h"

#define SEPARATORS " ,\t;\"\f\v"
#define HEX_DIGITS "0123456789abcdefABCDEF"

enum {
    WINDOW_BYTES = 32 << 10
};

enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_WORD
};

/* What stands before a token. Delimiters are commas and semicolons, or else tabs. */
struct gap {
    uint32_t delimiters;          /* On the token's own line. */
    uint32_t trailing_delimiters; /* At the end of the previous token's line, if that is another. */
    bool is_tabs;
    bool is_comma;    /* One comma and nothing else, which could be part of a number. */
    bool is_unusual;  /* It holds an invisible character. */
    bool opens_quote; /* The token is the first of a quoted cell. */
    bool is_quoted;   /* It lies inside a quoted cell. */
};

/* A punctuation mark is a word of its own. Valid until the next token. */
struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
    struct decimal number; /* Not yet converted. */
    bool starts_line;      /* The first token on its line. */
    struct gap gap;
};

static inline uint32_t token_empty_cells(const struct token *token)
{
    return token->gap.delimiters - (token->gap.delimiters && !token->starts_line);
}

/* As in "1.2345-100". */
static inline bool token_has_bare_exponent(const struct token *token)
{
    const char *end = token->text + token->length;

    return token->kind == TOKEN_NUMBER && token->number.has_exponent && token->length > 5 &&
           (end[-4] == '-' || end[-4] == '+') && end[-5] <= '9';
}

/* As in "200*0.5", which Fortran writes for 200 equal values. */
static inline bool token_is_repeat_count(const struct token *token)
{
    return token->kind == TOKEN_WORD && token->text[strspn(token->text, "0123456789")] == '*' &&
           is_digit(*token->text);
}

/* All that is needed to go on from a place. Zeroed, it is the top of the file. */
struct lexer_mark {
    uint64_t offset;
    uint64_t line; /* From 0. */
    uint64_t line_offset;
    uint64_t cut_offset; /* If not 0, the line's results end here. */
    struct line_state lines;
    bool line_is_filtered, line_has_token;
    bool inside_word; /* A very long word comes in pieces. */
    bool inside_quotes;
};

/* Some lines of a file: those in a range that match an expression. */
struct excerpt {
    struct lexer_mark first; /* At the start of a line. */
    uint64_t last_line;
    const struct expression *expression; /* Or NULL. */
};

/* Goes by the head of a long line. The lexer reads all of it, and so finds anything else there. */
bool excerpt_matches(const struct excerpt *excerpt, char *line);

/* What the filter takes of a line. */
struct line {
    char *text; /* NULL at the end of the file. Valid until the next line. */
    struct lexer_mark mark;
};

struct lexer {
    const struct input *file;
    const struct line_filter *filter;
    const struct excerpt *excerpt; /* NULL for the whole file. */
    bool *has_kept;                /* Optional: see line_filter_take. */
    struct spelling spelling;
    bool takes_every_line;
    uint64_t plain_enders; /* A bit for each byte that may follow a plain number. */
    struct lexer_mark mark;
    char *line; /* A copy for the filter. */
    size_t line_capacity;
    uint64_t window_offset;
    size_t window_size;
    char window[WINDOW_BYTES + 1];
};

void lexer_init(struct lexer *lexer, const struct input *file, const struct line_filter *filter,
                const struct excerpt *excerpt, struct spelling spelling);
void lexer_free(struct lexer *lexer);

/* To go on from another place, assign `lexer->mark` first. */
enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error);

/* Moves over the next line that the filter takes. Not to be mixed with lexer_next. */
enum status lexer_next_line(struct lexer *lexer, struct line *line, struct error *error);

/* Adds "line 3, column 14" for the latest token. Columns count bytes. */
void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size);

/* The fast path of lexer_next, over plain numbers that follow one another in the window. */
struct plain_run {
    const char *at, *limit;
    const char *line; /* The start of the latest line, if the run has left its first. */
    uint64_t line_number;
    uint64_t enders;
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

    if (position >= lexer->window_size || lexer->window_size < MAX_PLAIN_GAP + PLAIN_REACH ||
        !mark->line_has_token || mark->inside_word || mark->inside_quotes || mark->cut_offset)
        return false;
    *run = (struct plain_run){.at = lexer->window + position,
                              .limit = lexer->window +
                                       (lexer->window_size - MAX_PLAIN_GAP - PLAIN_REACH),
                              .line_number = mark->line,
                              .enders = lexer->plain_enders,
                              .takes_every_line = lexer->takes_every_line};
    return true;
}

/* The gap may hold spaces, and one delimiter or line end. If it declines, the run has not moved. */
ALWAYS_INLINE bool plain_run_next(struct plain_run *run, struct token *token)
{
    const char *gap = run->at, *at = gap, *line = NULL;
    char delimiter = 0;

    if (gap >= run->limit)
        return false;
    for (; (unsigned char)*at <= ',' || *at == ';'; at++) {
        if (*at == ' ' || (*at == '\r' && at[1] == '\n')) {
            if (at >= gap + MAX_PLAIN_GAP)
                return false;
        } else if (*at == '\n' && !line && !delimiter && run->takes_every_line) {
            line = at + 1;
        } else if ((*at == ',' || *at == '\t' || *at == ';') && !line && !delimiter) {
            delimiter = *at;
        } else {
            return false;
        }
    }

    const char *end = plain_scan(at, &token->number);
    if (!end || (unsigned char)*end > ';' || !(run->enders >> *end & 1))
        return false;
    token->kind = TOKEN_NUMBER;
    token->text = at;
    token->length = (size_t)(end - at);
    token->starts_line = line != NULL;
    token->gap = (struct gap){.delimiters = delimiter != 0,
                              .is_tabs = delimiter == '\t',
                              .is_comma = delimiter == ',' && at == gap + 1};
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

#endif
