/* Walks two texts side by side to say where their structure parts, and the likely cause. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "readers/text/walker.h"

#define SAY(error, ...) append((error)->message, MESSAGE_SIZE, __VA_ARGS__)

struct walk {
    struct walker *golden, *actual;
    bool same_order;     /* The same sequence of numbers and words, whatever the line breaks. */
    bool same_structure; /* So the core can pair every token. */

    /* About the latest line. */
    uint64_t golden_delimiters, actual_delimiters;
    uint64_t moved_line; /* From 1, if its tabs leave other cells empty than the golden's do. */
    bool is_spaced;      /* Spaces alone part two of its numbers, so it is no row of cells. */
};

static void say_token(struct error *error, const struct token *token, bool with_break)
{
    if (token->kind == TOKEN_END) {
        SAY(error, "the end of the results");
        return;
    }
    SAY(error, "\"");
    for (size_t at = 0; at < token->length && at < 40; at++) {
        unsigned char symbol = (unsigned char)token->text[at];

        SAY(error, symbol >= ' ' && symbol <= '~' ? "%c" : "\\x%02X", symbol);
    }
    SAY(error, "\"%s", with_break && token->starts_line ? " on a new line" : "");
}

static void say_difference(const struct walk *walk, struct error *error)
{
    const struct token *expected = &walk->golden->token, *found = &walk->actual->token;
    bool with_break = expected->starts_line != found->starts_line;

    error_set(error, CAUSE_STRUCTURE, "%s: ", walk->actual->lexer.file->path);
    lexer_append_place(&walk->actual->lexer, found, error->message, MESSAGE_SIZE);
    SAY(error, ": expected ");
    say_token(error, expected, with_break);
    SAY(error, " (the golden's line %" PRIu64 "), found ", walk->golden->lexer.mark.line + 1);
    say_token(error, found, with_break);
}

static void say_cause(const struct walk *walk, struct error *error)
{
    const struct checkpoint *golden = &walk->golden->text->end, *actual = &walk->actual->text->end;
    bool output_is_longer = actual->next.row > golden->next.row;
    const struct checkpoint *longer = output_is_longer ? actual : golden;
    const struct checkpoint *shorter = output_is_longer ? golden : actual;

    if (walk->same_order) {
        SAY(error, "; the line breaks have moved, which --ignore-line-breaks ignores");
        return;
    }
    if (token_is_repeat_count(&walk->golden->token) ||
        token_is_repeat_count(&walk->actual->token)) {
        SAY(error, REPEAT_ADVICE);
        return;
    }
    if (actual->next.number != golden->next.number)
        SAY(error, "; the output has %" PRIu64 " number%s and the golden %" PRIu64,
            actual->next.number, PLURAL(actual->next.number), golden->next.number);
    if (longer->next.row > shorter->next.row &&
        longer->counts[WORD_SLOT] > shorter->counts[WORD_SLOT])
        SAY(error,
            "; the %s has extra lines of text, such as a title, which --ignore-lines leaves out",
            output_is_longer ? "output" : "golden");
    else if (longer->next.row == shorter->next.row && actual->next.number != golden->next.number &&
             (actual->next.number > golden->next.number ? walk->actual : walk->golden)
                 ->text->outline.has_commas)
        SAY(error, COMMA_ADVICE);
}

static bool same_word(const struct token *expected, const struct token *found, bool any_case)
{
    return expected->length == found->length &&
           (any_case ? strncasecmp : strncmp)(expected->text, found->text, found->length) == 0;
}

/* An empty cell between commas or semicolons must be one in the other file too. */
static bool lacks_empty_cell(const struct token *token, const struct token *other)
{
    return !other->gap.is_tabs && token_empty_cells(other) > token_empty_cells(token);
}

/* As with "a,b",c against a,"b,c". */
static bool splits_quoted_cell(const struct token *token, const struct token *other)
{
    return token->gap.opens_quote && other->gap.is_quoted && !other->gap.opens_quote &&
           other->gap.delimiters;
}

static enum status check_cell(const struct walk *walk, struct error *error)
{
    const struct token *expected = &walk->golden->token, *found = &walk->actual->token;

    if (expected->starts_line != found->starts_line ||
        !(lacks_empty_cell(expected, found) || lacks_empty_cell(found, expected) ||
          splits_quoted_cell(expected, found) || splits_quoted_cell(found, expected)))
        return STATUS_OK;
    say_difference(walk, error);
    SAY(error, " in another column, since the empty or quoted cells before it differ");
    return STATUS_BAD_DATA;
}

/* Tabs are spacing, unless two lines have as many cells as each other and no other spacing. */
static enum status check_tabs(struct walk *walk, struct error *error)
{
    const struct token *expected = &walk->golden->token, *found = &walk->actual->token;

    if (expected->starts_line || found->starts_line) {
        if (walk->moved_line && !walk->is_spaced && expected->starts_line == found->starts_line &&
            walk->golden_delimiters + expected->gap.trailing_delimiters ==
                walk->actual_delimiters + found->gap.trailing_delimiters)
            return FAULT(error, CAUSE_STRUCTURE,
                         "%s: line %" PRIu64 ": a value stands in another column than the "
                         "golden's, since other cells between its tabs are empty",
                         walk->actual->lexer.file->path, walk->moved_line);
        walk->golden_delimiters = walk->actual_delimiters = walk->moved_line = 0;
        walk->is_spaced = expected->starts_line != found->starts_line;
    } else if (found->kind == TOKEN_NUMBER && !walk->actual->next.lead) {
        walk->is_spaced |= !expected->gap.delimiters || !found->gap.delimiters;
    }
    walk->golden_delimiters += expected->gap.delimiters;
    walk->actual_delimiters += found->gap.delimiters;
    if (token_empty_cells(expected) != token_empty_cells(found))
        walk->moved_line = walk->actual->lexer.mark.line + 1;
    return STATUS_OK;
}

static enum status walk_both(struct walk *walk, struct error *error)
{
    const struct text_options *options = &walk->actual->text->options;
    const struct token *expected = &walk->golden->token, *found = &walk->actual->token;
    bool case_differed = false, word_differed = false;

    do {
        TRY(walker_next(walk->golden, error));
        TRY(walker_next(walk->actual, error));

        bool words = expected->kind == TOKEN_WORD && found->kind == TOKEN_WORD;
        bool other_word = words && !same_word(expected, found, true);
        word_differed |= other_word;
        if ((other_word && !walk->same_structure) || expected->kind != found->kind ||
            (expected->starts_line != found->starts_line && !options->ignore_line_breaks)) {
            say_difference(walk, error);
            say_cause(walk, error);
            return STATUS_BAD_DATA;
        }
        TRY(check_cell(walk, error));
        TRY(check_tabs(walk, error));
        if (words && !case_differed && !options->ignore_case &&
            !same_word(expected, found, false)) {
            case_differed = true;
            say_difference(walk, error);
            SAY(error, "; the letter case differs, which --ignore-case ignores");
        }
    } while (found->kind != TOKEN_END);
    /* The core counts and locates wrong words. */
    return case_differed && !word_differed ? STATUS_BAD_DATA : STATUS_OK;
}

enum status text_align(struct source *golden, struct source *actual, struct error *error)
{
    const struct text_source *expected = (struct text_source *)golden;
    const struct text_source *found = (struct text_source *)actual;
    struct walk walk = {.same_order = expected->outline.order == found->outline.order};

    walk.same_structure = walk.same_order && (found->options.ignore_line_breaks ||
                                              expected->outline.breaks == found->outline.breaks);
    if (walk.same_structure && expected->outline.spelling == found->outline.spelling)
        return STATUS_OK;
    walk.golden = walker_new(expected);
    walk.actual = walker_new(found);

    enum status status = walk.golden && walk.actual ? walk_both(&walk, error) : NO_MEMORY(error);
    error->source = actual; /* The golden was read whole when it was opened. */
    walker_free(walk.golden);
    walker_free(walk.actual);
    return status;
}
