#include "readers/text/walker.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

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
                   text->spelling);
    }
    return walker;
}

void walker_free(void *walker)
{
    if (walker)
        lexer_free(&((struct walker *)walker)->lexer);
    free(walker);
}

ALWAYS_INLINE size_t choose_slot(const struct text_source *text, struct text_place place,
                                 const struct token *token)
{
    uint64_t column = place.column + place.empty_cells;
    size_t member = 0;

    if (place.number < text->header_count)
        return place.number;
    if (text->format->column_of) {
        struct text_place own = place;

        own.row--;
        own.is_whole = token->number.exponent == 0;
        member = text->format->column_of(&own);
    } else if (text->record_count > 1) {
        member = (place.number - text->header_count) % text->record_count;
    }
    /* A bound for a column never reaches the indices that a format knows of. */
    if (column < text->column_limit && text->column_slots[column] &&
        text->format->record[member].role == TEXT_DATA)
        return text->column_slots[column];
    return text->header_count + member;
}

static bool has_one_slot(const struct text_source *text)
{
    return text->header_count + text->record_count + text->options.column_count == 1;
}

ALWAYS_INLINE unsigned place_bit(const struct text_place *place)
{
    return (unsigned)min_u64(place->column + place->empty_cells, 63);
}

ALWAYS_INLINE void begin_row(struct text_place *next)
{
    next->row++;
    next->column = next->empty_cells = 0;
    next->lead = 0;
}

/* Reads the next token, and moves `next` up to it. */
ALWAYS_INLINE enum status approach(struct walker *walker, struct error *error)
{
    struct token *token = &walker->token;
    struct plain_run run;

    if (plain_run_begin(&run, &walker->lexer) && plain_run_next(&run, token))
        plain_run_end(&run, &walker->lexer);
    else
        TRY(lexer_next(&walker->lexer, token, error));
    if (token->starts_line && token->kind != TOKEN_END)
        begin_row(&walker->next);
    if (!token->gap.is_tabs)
        walker->next.empty_cells += token_empty_cells(token);
    return STATUS_OK;
}

enum status walker_next(struct walker *walker, struct error *error)
{
    const struct token *token = &walker->token;

    TRY(approach(walker, error));
    walker->bit = place_bit(&walker->next);
    if (token->kind == TOKEN_NUMBER) {
        walker->slot = choose_slot(walker->text, walker->next, token);
        walker->next.number++;
        walker->next.column++;
    } else {
        walker->slot = WORD_SLOT;
        if (token->kind == TOKEN_END)
            return STATUS_OK;
        walker->next.lead = token->text[token->length - 1];
    }
    walker->counts[walker->slot]++;
    return STATUS_OK;
}

ALWAYS_INLINE void add_to_digest(uint64_t *digest, uint64_t value)
{
    *digest = (*digest ^ (value + 1)) * UINT64_C(0x9E3779B97F4A7C15);
    *digest ^= *digest >> 32;
}

/* `position` counts the tokens before this one. The latest is on `line`, with `width` numbers. */
ALWAYS_INLINE void outline_token(struct text_outline *outline, const struct token *token,
                                 uint64_t position, uint64_t line, uint64_t width)
{
    const char *text = token->text;

    if (token->kind != TOKEN_NUMBER) {
        add_to_digest(&outline->order, position);
        add_to_digest(&outline->spelling, XXH3_64bits_withSeed(text, token->length, position));
    } else if (token->number.exponent == 0 || token->gap.is_comma) {
        uint64_t column = token->starts_line ? 0 : width;

        if (column < MAX_INDICES && token->number.exponent == 0)
            add_to_digest(&outline->wholes[column], 2 * token->number.digits + (*text == '-'));
        outline->has_leading_zero |= ((text[0] == '0') & is_digit(text[1])) |
                                     ((text[0] == '-') & (text[1] == '0') & (token->length == 2));
    }
    if (token->starts_line) {
        add_to_digest(&outline->breaks, position);
        if (width && width != outline->row_width) {
            if (outline->row_width && !outline->ragged_line)
                outline->ragged_line = line + 1;
            outline->row_width = width;
        }
    }
    outline->has_commas |= token->gap.is_comma;
    outline->has_other_gaps |= !(token->gap.is_comma | token->starts_line);
}

/* The rest of the outline, which no token of a plain run adds to. */
static void outline_rarities(struct text_outline *outline, const struct walker *walker,
                             uint64_t position)
{
    const struct token *token = &walker->token;
    const struct gap *gap = &token->gap;
    const char *end = token->text + token->length;
    uint64_t cells =
        (uint64_t)token_empty_cells(token) << 3 | (unsigned)gap->opens_quote << 1 | gap->is_quoted;

    if (cells) {
        add_to_digest(&outline->spelling, position);
        add_to_digest(&outline->spelling, cells | (unsigned)gap->is_tabs << 2);
    }
    outline->has_double_tabs |=
        gap->is_tabs && gap->delimiters > 1 && walker->next.column > (token->kind == TOKEN_NUMBER);
    outline->has_other_gaps |= gap->is_quoted;
    outline->has_oddities |=
        gap->is_unusual || *token->text == '\'' ||
        ((token->kind == TOKEN_WORD || token->number.has_exponent) && token->length > 1 &&
         strspn(token->text, HEX_DIGITS) == token->length) ||
        (token->kind == TOKEN_NUMBER &&
         (*end == '-' || *end == '+' || token_has_bare_exponent(token)));
}

/* Stores a number if its range holds it, and says whether it did. */
ALWAYS_INLINE bool store(const struct slot_range *range, uint64_t index, const struct token *token,
                         uint64_t index_bits)
{
    if (index - range->first >= range->count)
        return false;

    /* Member by member: copying a struct that was just written in pieces stalls the processor. */
    struct decimal *number = &range->numbers[index - range->first];
    number->digits = token->number.digits;
    number->tail = token->number.tail;
    number->exponent = token->number.exponent;
    number->significant = token->number.significant;
    number->has_exponent = token->number.has_exponent;
    number->is_index = index_bits & 1 && number_is_whole(&token->number);
    number->value = token->number.value;
    number_convert(token->text, token->length, number);
    return true;
}

/*
 * Does what walker_next does for as long as plain numbers follow, but with its state in registers.
 * It outlines up to `most` of them, or stores as many in `ranges`, and returns how many.
 */
ALWAYS_INLINE uint64_t read_plain_numbers(struct walker *walker, bool is_one_slot, uint64_t most,
                                          const struct slot_range *ranges,
                                          struct text_outline *outline)
{
    const struct text_source *text = walker->text;
    const struct slot_range only = ranges ? ranges[0] : (struct slot_range){0};
    uint64_t words = walker->counts[WORD_SLOT], indices = text->indices.outside_peak, count = 0;
    struct text_place next = walker->next;
    struct plain_run run;
    struct token token;

    if (!plain_run_begin(&run, &walker->lexer))
        return 0;
    for (; count < most && plain_run_next(&run, &token); next.number++, next.column++) {
        if (outline)
            outline_token(outline, &token, next.number + words, run.line_number - 1, next.column);
        if (token.starts_line)
            begin_row(&next);

        size_t slot = is_one_slot ? 0 : choose_slot(text, next, &token);
        uint64_t index = is_one_slot ? next.number : walker->counts[slot]++;
        count += outline || store(is_one_slot ? &only : &ranges[slot], index, &token,
                                  slot || !indices ? 0 : indices >> place_bit(&next));
    }
    plain_run_end(&run, &walker->lexer);
    walker->next = next;
    if (is_one_slot)
        walker->counts[0] = next.number;
    return count;
}

void walker_resume(struct walker *walker, const struct checkpoint *checkpoint)
{
    walker->lexer.mark = checkpoint->mark;
    walker->next = checkpoint->next;
    memcpy(walker->counts, checkpoint->counts, sizeof walker->counts);
}

/* The last checkpoint before the slot's token number `index`. */
static const struct checkpoint *checkpoint_before(const struct text_source *text, size_t slot,
                                                  uint64_t index)
{
    size_t low = 0, high = text->checkpoint_count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;

        *(text->checkpoints[middle].counts[slot] <= index ? &low : &high) = middle;
    }
    return &text->checkpoints[low];
}

static void seek(struct walker *walker, const struct checkpoint *checkpoint, bool is_past)
{
    if (is_past || walker->lexer.mark.offset < checkpoint->mark.offset)
        walker_resume(walker, checkpoint);
}

static enum status ended_early(const struct walker *walker, struct error *error)
{
    return BAD_DATA(error, "%s: the file changed while it was read", walker->lexer.file->path);
}

enum status walker_find(struct walker *walker, size_t slot, uint64_t index, struct error *error)
{
    if (walker->counts[slot] != index)
        seek(walker, checkpoint_before(walker->text, slot, index), walker->counts[slot] > index);
    while (walker->counts[slot] <= index) {
        TRY(walker_next(walker, error));
        if (walker->token.kind == TOKEN_END)
            return ended_early(walker, error);
    }
    return STATUS_OK;
}

enum status walker_read(struct walker *walker, const struct slot_range ranges[WORD_SLOT],
                        struct error *error)
{
    const struct text_source *text = walker->text;
    const struct checkpoint *earliest = &text->checkpoints[text->checkpoint_count - 1];
    uint64_t left = 0;
    bool is_past = false;

    for (size_t slot = 0; slot < WORD_SLOT; slot++) {
        if (!ranges[slot].count)
            continue;

        const struct checkpoint *own = checkpoint_before(text, slot, ranges[slot].first);
        earliest = own < earliest ? own : earliest;
        is_past |= walker->counts[slot] > ranges[slot].first;
        left += ranges[slot].count;
    }
    seek(walker, earliest, is_past);
    while (left > 0) {
        TRY(walker_next(walker, error));
        if (walker->token.kind == TOKEN_END)
            return ended_early(walker, error);
        if (walker->token.kind == TOKEN_WORD)
            continue;
        left -= store(&ranges[walker->slot], walker->counts[walker->slot] - 1, &walker->token,
                      walker->slot ? 0 : text->indices.outside_peak >> walker->bit);
        left -= has_one_slot(text) ? read_plain_numbers(walker, true, left, ranges, NULL)
                                   : read_plain_numbers(walker, false, left, ranges, NULL);
    }
    return STATUS_OK;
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
           token_is_repeat_count(token) ? REPEAT_ADVICE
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
        TRY(walker_next(walker, error));
        if (walker->token.kind == TOKEN_WORD && !text->format->has_words)
            return reject_word(walker, error);
        outline_rarities(&outline, walker, tokens);
        outline_token(&outline, &walker->token, tokens++, line, width);

        uint64_t most = -tokens & (text->interval - 1);
        tokens += has_one_slot(text) ? read_plain_numbers(walker, true, most, NULL, &outline)
                                     : read_plain_numbers(walker, false, most, NULL, &outline);
    }
    text->outline = outline;
    save(walker, &text->end);
    return STATUS_OK;
}

enum status text_measure(struct text_source *text, struct error *error)
{
    struct walker *walker = walker_new(text);

    free(text->checkpoints);
    text->checkpoints =
        calloc(min_u64(MAX_CHECKPOINTS, text->opened.file.size / FIRST_INTERVAL + 1),
               sizeof *text->checkpoints);
    text->checkpoint_count = 0;
    text->interval = FIRST_INTERVAL;
    if (walker && !text->excerpt)
        walker->lexer.has_kept = text->has_kept;

    enum status status =
        walker && text->checkpoints ? walk_all(text, walker, error) : NO_MEMORY(error);
    walker_free(walker);
    return status;
}
