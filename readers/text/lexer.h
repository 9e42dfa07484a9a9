/* Splits a text file into numbers and words, through a window of fixed size. */
#ifndef READERS_TEXT_LEXER_H
#define READERS_TEXT_LEXER_H

#include "compare/decimal.h"
#include "readers/text/lines.h"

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

struct lexer {
    const struct file *file;
    const struct line_filter *filter;
    char point;
    struct lexer_mark mark;
    uint64_t window_offset;
    size_t window_size;
    char window[WINDOW_BYTES + 1];
};

void lexer_init(struct lexer *lexer, const struct file *file, const struct line_filter *filter,
                bool decimal_comma);

/* To go on from another place, assign `lexer->mark` first. */
enum status lexer_next(struct lexer *lexer, struct token *token, struct error *error);

/* Adds "line 3, column 14" for the latest token. Columns count bytes. */
void lexer_append_place(const struct lexer *lexer, const struct token *token, char *text,
                        size_t size);

#endif
