/*
 * A text file's fields are measured in one pass, which leaves checkpoints behind. Reads start from
 * the nearest one, so text can be read in any order, on many threads, in bounded memory.
 */
#ifndef READERS_TEXT_WALKER_H
#define READERS_TEXT_WALKER_H

#include "readers/text/pick.h"

/* Every token goes to a slot: the header's, the record's, the user's columns, or the words. */
enum {
    WORD_SLOT = 2 * MAX_FORMAT_COLUMNS + MAX_TEXT_COLUMNS,
    SLOT_COUNT
};

struct checkpoint {
    struct lexer_mark mark;
    struct text_place next; /* `row` counts the rows begun. */
    uint64_t counts[SLOT_COUNT];
};

/* How a text is laid out. */
struct text_outline {
    /* Equal digests mean that two files need no walk side by side. */
    uint64_t order;    /* Of numbers and words. */
    uint64_t breaks;   /* Where lines begin. */
    uint64_t spelling; /* Words, and what a decimal comma would hide. */

    uint64_t row_width;   /* Numbers in the latest row that has any. */
    uint64_t ragged_line; /* From 1: the first with more or fewer than the row before. Or 0. */
    bool has_commas;      /* Some stand between two tokens with no space, as a decimal one does. */
};

struct text_source {
    struct input_source opened;
    const struct text_format *format;
    struct text_options options;
    struct line_filter filter;
    size_t header_count, record_count;
    bool is_golden;
    struct picks picks;
    const struct excerpt *excerpt; /* One of the picks, or NULL for the whole file. */

    struct checkpoint *checkpoints;
    size_t checkpoint_count;
    uint64_t interval; /* Tokens between checkpoints. */
    struct checkpoint end;
    struct text_outline outline;
};

#define QUOTES_ADVICE "; quotation marks count as words, so save the file without them"
#define COMMA_ADVICE "; if a comma is a decimal point here, give --decimal-comma"

/* One thread's position in a text source. */
struct walker {
    const struct text_source *text;
    struct text_place next;
    uint64_t counts[SLOT_COUNT];
    struct token token;
    size_t slot; /* The token's. */
    struct lexer lexer;
};

/* Starts at the top. NULL if memory runs out; free() it. */
struct walker *walker_new(const struct text_source *text);
enum status walker_next(struct walker *walker, struct error *error);

/* Makes the slot's token number `index` the current one. */
enum status walker_find(struct walker *walker, size_t slot, uint64_t index, struct error *error);

/* Converts `count` of the slot's numbers, from number `first` on. */
enum status walker_read(struct walker *walker, size_t slot, uint64_t first, size_t count,
                        struct decimal *numbers, struct error *error);

/* The leading zeros of a number after a comma: all that tells "1,05" from "1,5". */
static inline unsigned token_comma_zeros(const struct token *token)
{
    if (!token->follows_comma || token->kind != TOKEN_NUMBER || token->number.exponent ||
        !token->number.digits)
        return 0;
    return (unsigned)strspn(token->text, "0");
}

/* "-0", whose sign is all that tells "-0,5" from "0,5". */
static inline bool token_is_minus_zero(const struct token *token)
{
    return token->length == 2 && token->text[0] == '-' && token->text[1] == '0';
}

static inline bool token_is_quote(const struct token *token)
{
    return token->text[0] == '"';
}

enum status text_index(struct text_source *text, struct error *error);

/* Explains the first place where two texts differ in structure. */
enum status text_align(struct source *golden, struct source *actual, struct error *error);

#endif
