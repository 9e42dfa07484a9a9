#include "readers/text/walker.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "readers/text/number.h"

enum {
    MAX_CHECKPOINTS = 2048,
    FIRST_INTERVAL = 256
};

struct walker *walker_new(const struct text_source *text)
{
    struct walker *walker = malloc(sizeof *walker);

    if (walker) {
        memset(walker, 0, offsetof(struct walker, lexer));
        walker->text = text;
        lexer_init(&walker->lexer, &text->opened.file, &text->filter, text->excerpt,
                   (struct spelling){text->options.decimal_comma ? ',' : '.',
                                     text->format->is_hexadecimal});
    }
    return walker;
}

static size_t choose_slot(const struct walker *walker)
{
    const struct text_source *text = walker->text;
    struct text_place place = walker->next;

    if (place.number < text->header_count)
        return place.number;
    for (size_t i = 0; i < text->options.column_count; i++)
        if (text->options.columns[i] == place.column + 1)
            return text->header_count + text->record_count + i;
    if (!text->format->column_of)
        return text->header_count + (place.number - text->header_count) % text->record_count;
    place.row--;
    place.is_whole = walker->token.number.exponent == 0;
    return text->header_count + text->format->column_of(&place);
}

static bool has_one_slot(const struct text_source *text)
{
    return text->header_count + text->record_count + text->options.column_count == 1;
}

ALWAYS_INLINE void begin_row(struct text_place *next)
{
    next->row++;
    next->column = 0;
    next->lead = 0;
}

ALWAYS_INLINE enum status step(struct walker *walker, struct error *error)
{
    struct token *token = &walker->token;
    struct plain_run run;

    if (plain_run_begin(&run, &walker->lexer) && plain_run_next(&run, token)) {
        plain_run_end(&run, &walker->lexer);
    } else {
        TRY(lexer_next(&walker->lexer, token, error));
        if (token->kind == TOKEN_END)
            return STATUS_OK;
    }
    if (token->starts_line)
        begin_row(&walker->next);
    if (token->kind == TOKEN_NUMBER) {
        walker->slot = has_one_slot(walker->text) ? 0 : choose_slot(walker);
        walker->next.number++;
        walker->next.column++;
    } else {
        walker->slot = WORD_SLOT;
        walker->next.lead = token->text[token->length - 1];
    }
    walker->counts[walker->slot]++;
    return STATUS_OK;
}

ALWAYS_INLINE void stir(uint64_t *digest, uint64_t value)
{
    *digest = (*digest ^ (value + 1)) * UINT64_C(0x9E3779B97F4A7C15);
    *digest ^= *digest >> 32;
}

/* `position` counts the tokens before this one. The latest is on `line`, with `width` numbers. */
ALWAYS_INLINE void outline_token(struct text_outline *outline, const struct token *token,
                                 uint64_t position, uint64_t line, uint64_t width)
{
    uint64_t spelling = token->kind == TOKEN_WORD
                            ? XXH3_64bits(token->text, token->length)
                            : 4 * token_comma_zeros(token) + token_is_minus_zero(token);

    if (token->kind != TOKEN_NUMBER)
        stir(&outline->order, position);
    if (spelling) {
        stir(&outline->spelling, position);
        stir(&outline->spelling, spelling);
    }
    if (token->starts_line) {
        stir(&outline->breaks, position);
        if (width && width != outline->row_width) {
            if (outline->row_width && !outline->ragged_line)
                outline->ragged_line = line + 1;
            outline->row_width = width;
        }
    }
    outline->has_commas |= token->follows_comma;
}

/*
 * Like up to `most` steps, for as long as plain numbers of the only slot follow, but with all of
 * its state in registers. Converts them or outlines them, and returns how many there were.
 */
ALWAYS_INLINE size_t sprint(struct walker *walker, size_t most, struct decimal *numbers,
                            struct text_outline *outline)
{
    struct text_place next = walker->next;
    uint64_t position = next.number + walker->counts[WORD_SLOT];
    struct plain_run run;
    struct token token;
    size_t count = 0;

    if (!has_one_slot(walker->text) || !plain_run_begin(&run, &walker->lexer))
        return 0;
    for (; count < most && plain_run_next(&run, &token); count++) {
        if (outline)
            outline_token(outline, &token, position + count, run.line_number - 1, next.column);
        else
            numbers[count] = number_converted(token.text, token.length, token.number);
        if (token.starts_line)
            begin_row(&next);
        next.column++;
    }
    plain_run_end(&run, &walker->lexer);
    next.number += count;
    walker->next = next;
    walker->counts[0] += count;
    return count;
}

enum status walker_next(struct walker *walker, struct error *error)
{
    return step(walker, error);
}

static void seek(struct walker *walker, size_t slot, uint64_t index)
{
    const struct checkpoint *checkpoints = walker->text->checkpoints;
    size_t low = 0, high = walker->text->checkpoint_count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;

        *(checkpoints[middle].counts[slot] <= index ? &low : &high) = middle;
    }
    if (walker->counts[slot] > index || walker->lexer.mark.offset < checkpoints[low].mark.offset) {
        walker->lexer.mark = checkpoints[low].mark;
        walker->next = checkpoints[low].next;
        memcpy(walker->counts, checkpoints[low].counts, sizeof walker->counts);
    }
}

static enum status ended_early(const struct walker *walker, struct error *error)
{
    return BAD_DATA(error, "%s: the file changed while it was read", walker->lexer.file->path);
}

enum status walker_find(struct walker *walker, size_t slot, uint64_t index, struct error *error)
{
    if (walker->counts[slot] != index)
        seek(walker, slot, index);
    while (walker->counts[slot] <= index) {
        TRY(step(walker, error));
        if (walker->token.kind == TOKEN_END)
            return ended_early(walker, error);
    }
    return STATUS_OK;
}

enum status walker_read(struct walker *walker, size_t slot, uint64_t first, size_t count,
                        struct decimal *numbers, struct error *error)
{
    const struct token *token = &walker->token;

    TRY(walker_find(walker, slot, first, error));
    for (size_t done = 0;;) {
        if (token->kind == TOKEN_END)
            return ended_early(walker, error);
        if (walker->slot == slot) {
            numbers[done++] = number_converted(token->text, token->length, token->number);
            done += sprint(walker, count - done, numbers + done, NULL);
            if (done == count)
                return STATUS_OK;
        }
        TRY(step(walker, error));
    }
}

static void save(const struct walker *walker, struct checkpoint *checkpoint)
{
    checkpoint->mark = walker->lexer.mark;
    checkpoint->next = walker->next;
    memcpy(checkpoint->counts, walker->counts, sizeof walker->counts);
}

static void add_checkpoint(struct text_source *text, const struct walker *walker)
{
    if (text->checkpoint_count == MAX_CHECKPOINTS) {
        text->checkpoint_count /= 2;
        text->interval *= 2;
        for (size_t i = 1; i < text->checkpoint_count; i++)
            text->checkpoints[i] = text->checkpoints[2 * i];
    }
    save(walker, &text->checkpoints[text->checkpoint_count++]);
}

static enum status reject_word(const struct walker *walker, struct error *error)
{
    const struct token *token = &walker->token;

    error_set(error, CAUSE_MALFORMED, "%s: ", walker->lexer.file->path);
    lexer_append_place(&walker->lexer, token, error->message, MESSAGE_SIZE);
    append(error->message, MESSAGE_SIZE, ": expected a number, found \"%.*s\"%s",
           (int)min_u64(token->length, 40), token->text,
           token_is_quote(token) ? QUOTES_ADVICE
           : token->starts_line
               ? "; if this is an extra line such as a title, leave it out with --ignore-lines"
               : "");
    return STATUS_BAD_DATA;
}

static enum status walk_all(struct text_source *text, struct walker *walker, struct error *error)
{
    struct text_outline outline = {0};

    for (uint64_t tokens = 0; tokens == 0 || walker->token.kind != TOKEN_END;) {
        uint64_t line = walker->lexer.mark.line, width = walker->next.column;

        if ((tokens & (text->interval - 1)) == 0)
            add_checkpoint(text, walker);
        TRY(step(walker, error));
        if (walker->token.kind == TOKEN_WORD && !text->format->has_words)
            return reject_word(walker, error);
        outline_token(&outline, &walker->token, tokens++, line, width);
        tokens += sprint(walker, -tokens & (text->interval - 1), NULL, &outline);
    }
    text->outline = outline;
    save(walker, &text->end);
    return STATUS_OK;
}

enum status text_index(struct text_source *text, struct error *error)
{
    struct walker *walker = walker_new(text);

    free(text->checkpoints);
    text->checkpoints = malloc(MAX_CHECKPOINTS * sizeof *text->checkpoints);
    text->checkpoint_count = 0;
    text->interval = FIRST_INTERVAL;

    enum status status =
        walker && text->checkpoints ? walk_all(text, walker, error) : NO_MEMORY(error);
    free(walker);
    return status;
}
