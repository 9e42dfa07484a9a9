#include "readers/text/index.h"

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

ALWAYS_INLINE enum status step(struct walker *walker, struct error *error)
{
    const struct text_source *text = walker->text;
    const struct token *token = &walker->token;

    if (!lexer_next_plain(&walker->lexer, &walker->token)) {
        TRY(lexer_next(&walker->lexer, &walker->token, error));
        if (token->kind == TOKEN_END)
            return STATUS_OK;
    }
    if (token->starts_line) {
        walker->next.row++;
        walker->next.column = 0;
        walker->next.lead = 0;
    }
    if (token->kind == TOKEN_NUMBER) {
        bool has_one_slot =
            text->header_count + text->record_count + text->options.column_count == 1;

        walker->slot = has_one_slot ? 0 : choose_slot(walker);
        walker->next.number++;
        walker->next.column++;
    } else {
        walker->slot = WORD_SLOT;
        walker->next.lead = token->text[token->length - 1];
    }
    walker->counts[walker->slot]++;
    return STATUS_OK;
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
    for (struct decimal *number = numbers;;) {
        if (token->kind == TOKEN_END)
            return ended_early(walker, error);
        if (walker->slot == slot) {
            *number = number_converted(token->text, token->length, &token->number);
            if (++number == numbers + count)
                return STATUS_OK;
        }
        TRY(step(walker, error));
    }
}

unsigned token_comma_zeros(const struct token *token)
{
    if (!token->follows_comma || token->kind != TOKEN_NUMBER || token->number.exponent ||
        !token->number.digits)
        return 0;
    return (unsigned)strspn(token->text, "0");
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

static void stir(uint64_t *digest, uint64_t value)
{
    *digest = (*digest ^ (value + 1)) * UINT64_C(0x9E3779B97F4A7C15);
    *digest ^= *digest >> 32;
}

static void digest_token(struct text_digests *digests, const struct token *token)
{
    stir(&digests->order, token->kind);
    stir(&digests->breaks, token->starts_line);
    if (token->kind == TOKEN_WORD)
        stir(&digests->spelling, XXH3_64bits(token->text, token->length));
    else
        stir(&digests->spelling, 4 * token_comma_zeros(token) + token_is_minus_zero(token));
}

static enum status reject_word(const struct walker *walker, struct error *error)
{
    const struct token *token = &walker->token;

    error_set(error, "%s: ", walker->lexer.file->path);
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
    uint64_t line = 0; /* Of the token before. */

    for (uint64_t tokens = 0; tokens == 0 || walker->token.kind != TOKEN_END; tokens++) {
        uint64_t width = walker->next.column;

        if ((tokens & (text->interval - 1)) == 0)
            add_checkpoint(text, walker);
        TRY(step(walker, error));
        if (walker->token.kind == TOKEN_WORD && !text->format->has_words)
            return reject_word(walker, error);
        if (walker->token.starts_line && width) {
            if (text->row_width && text->row_width != width && !text->ragged_line)
                text->ragged_line = line + 1;
            text->row_width = width;
        }
        line = walker->lexer.mark.line;
        text->has_commas |= walker->token.follows_comma;
        digest_token(&text->digests, &walker->token);
    }
    if (text->ragged_line)
        text->row_width = 0;
    save(walker, &text->end);
    return STATUS_OK;
}

enum status text_index(struct text_source *text, struct error *error)
{
    struct walker *walker = walker_new(text);

    free(text->checkpoints);
    text->checkpoints = malloc(MAX_CHECKPOINTS * sizeof *text->checkpoints);
    text->checkpoint_count = text->row_width = text->ragged_line = 0;
    text->has_commas = false;
    text->interval = FIRST_INTERVAL;
    text->digests = (struct text_digests){0};

    enum status status =
        walker && text->checkpoints ? walk_all(text, walker, error) : NO_MEMORY(error);
    free(walker);
    return status;
}
