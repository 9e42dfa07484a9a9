/*
 * Finds the indices and counts in a text that no format describes. Row numbers are large and
 * always right, so they would make a `peak` bound wide enough to hide every result.
 */
#include <string.h>

#include "readers/text/walker.h"

enum {
    COLUMNS = 64,
    STRETCHES = 16, /* The sample is this many runs of tokens, spread over the file. */
    STRETCH_TOKENS = 512,
    FEWEST_ROWS = 3,   /* Fewer show nothing about a column. */
    RARE = 8,          /* A title or a total may break a column's habit once in this many rows. */
    WIDEST_TABLE = 16, /* More columns of integers are an image or a matrix. */
};

struct column {
    uint64_t wholes, fractions;
    uint64_t subscripts;
    uint64_t rises, repeats, jumps; /* From the row before: by one, by none, or by anything else. */
    uint64_t latest;
};

struct sample {
    struct column columns[COLUMNS];
    uint64_t fractions;
    bool keeps_zeros; /* So results are not printed with %g, which prints some as integers. */
};

static void add_number(struct sample *sample, struct column *column, const struct decimal *number)
{
    if (!number_is_whole(number)) {
        column->fractions++;
        sample->fractions++;
        sample->keeps_zeros |= number->exponent < 0 && number->digits % 10 == 0;
        return;
    }
    if (column->wholes++) {
        bool starts_again = number->digits <= 1 && number->digits < column->latest;

        if (number->digits == column->latest + 1)
            column->rises++;
        else if (number->digits == column->latest)
            column->repeats++;
        else if (!starts_again)
            column->jumps++;
    }
    column->latest = number->digits;
}

/* The 7 of "y[7] = 0.5" or "y[7][2]: 0.5". */
static bool is_subscript(const struct walker *walker)
{
    const char *after = walker->token.text + walker->token.length;

    if (walker->next.lead != '[' || *after != ']' || !number_is_whole(&walker->token.number))
        return false;
    after += 1 + strspn(after + 1, " ");
    return *after == '=' || *after == ':' || *after == '[';
}

static enum status take_sample(struct walker *walker, struct sample *sample, struct error *error)
{
    const struct text_source *text = walker->text;

    for (size_t i = 0; i < STRETCHES; i++) {
        const struct checkpoint *from = &text->checkpoints[i * text->checkpoint_count / STRETCHES];

        if (from->mark.offset > walker->lexer.mark.offset)
            walker_resume(walker, from);
        for (int tokens = 0; tokens < STRETCH_TOKENS; tokens++) {
            TRY(walker_next(walker, error));
            if (walker->token.kind == TOKEN_END)
                return STATUS_OK;
            if (walker->token.kind == TOKEN_NUMBER) {
                add_number(sample, &sample->columns[walker->bit], &walker->token.number);
                sample->columns[walker->bit].subscripts += is_subscript(walker);
            }
        }
    }
    return STATUS_OK;
}

static struct index_columns classify(const struct sample *sample)
{
    uint64_t used = 0, whole = 0, stepping = 0, counting = 0;

    for (int i = 0; i < COLUMNS; i++) {
        const struct column *column = &sample->columns[i];
        bool is_whole = column->wholes >= FEWEST_ROWS && column->fractions <= column->wholes / RARE;
        bool steps =
            is_whole && column->rises >= FEWEST_ROWS - 1 && column->jumps <= column->rises / RARE;

        used |= (uint64_t)(column->wholes + column->fractions >= FEWEST_ROWS) << i;
        whole |= (uint64_t)is_whole << i;
        stepping |= (uint64_t)steps << i;
        counting |= (uint64_t)(steps && column->rises >= FEWEST_ROWS &&
                               column->repeats <= column->rises / RARE)
                    << i;
    }
    if (used == whole) { /* Integers alone: only their steps tell indices from results. */
        if (used <= 1 || used >> WIDEST_TABLE)
            return (struct index_columns){0};
        return (struct index_columns){stepping == used ? 1 : stepping, counting & 1};
    }

    /* Indices stand before the results, and the last of them rises with every row. */
    uint64_t exact = whole & ~(whole + 1) & ((1U << MAX_INDICES) - 1);
    while (exact && !(counting & (exact ^ exact >> 1)))
        exact >>= 1;
    return (struct index_columns){
        sample->keeps_zeros && sample->fractions >= RARE ? UINT64_MAX : whole, exact};
}

enum status text_find_indices(struct text_source *text, struct error *error)
{
    if (!text->format->is_unknown || text->options.plain_numbers)
        return STATUS_OK;

    struct sample sample = {0};
    struct walker *walker = walker_new(text);
    enum status status = walker ? take_sample(walker, &sample, error) : NO_MEMORY(error);

    text->indices = classify(&sample);
    /* However few rows there are, their spelling shows what subscripts are. */
    for (int i = 0; i < COLUMNS; i++) {
        const struct column *column = &sample.columns[i];
        uint64_t bit = (uint64_t)(2 * column->subscripts > column->wholes) << i;

        text->indices.outside_peak |= bit;
        text->indices.exact |= i < MAX_INDICES && column->subscripts == column->wholes ? bit : 0;
    }
    walker_free(walker);
    return status;
}

static enum status walk_indices(struct walker *golden, struct walker *actual, struct error *error)
{
    const struct decimal *expected = &golden->token.number, *found = &actual->token.number;

    do {
        TRY(walker_next(golden, error));
        TRY(walker_next(actual, error));
        if (golden->slot == 0 && golden->text->indices.exact >> golden->bit & 1 &&
            number_is_whole(expected) && number_is_whole(found) &&
            (expected->digits != found->digits ||
             (found->digits && expected->value != found->value))) {
            error_set(error, CAUSE_VALUES, "%s: ", actual->lexer.file->path);
            lexer_append_place(&actual->lexer, &actual->token, error->message, MESSAGE_SIZE);
            append(error->message, MESSAGE_SIZE,
                   ": expected %.*s, found %.*s; this column numbers the rows, so it is exact "
                   "unless --column or --plain-numbers says that it holds results",
                   (int)golden->token.length, golden->token.text, (int)actual->token.length,
                   actual->token.text);
            return STATUS_BAD_DATA;
        }
    } while (golden->token.kind != TOKEN_END);
    return STATUS_OK;
}

enum status text_check_indices(const struct text_source *golden, const struct text_source *actual,
                               struct error *error)
{
    uint64_t differing = 0;

    for (int i = 0; i < MAX_INDICES; i++)
        differing |= (uint64_t)(golden->outline.wholes[i] != actual->outline.wholes[i]) << i;
    if (!(golden->indices.exact & differing))
        return STATUS_OK;

    struct walker *expected = walker_new(golden), *found = walker_new(actual);
    enum status status =
        expected && found ? walk_indices(expected, found, error) : NO_MEMORY(error);

    walker_free(expected);
    walker_free(found);
    return status;
}
