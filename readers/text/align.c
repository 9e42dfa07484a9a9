/* Walks two texts side by side to say where their structure parts, and the likely cause. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "readers/text/walker.h"

#define SAY(error, ...) append((error)->message, MESSAGE_SIZE, __VA_ARGS__)

struct walk {
    struct walker *golden, *actual;
    bool same_order;     /* The same sequence of numbers and words, whatever the line breaks. */
    bool same_structure; /* So the core can pair every token. */
};

static void say_token(struct error *error, const struct token *token, bool with_break)
{
    if (token->kind == TOKEN_END)
        SAY(error, "the end of the results");
    else
        SAY(error, "\"%.*s\"%s", (int)min_u64(token->length, 40), token->text,
            with_break && token->starts_line ? " on a new line" : "");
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
    if (token_is_quote(&walk->golden->token) || token_is_quote(&walk->actual->token)) {
        SAY(error, QUOTES_ADVICE);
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

static enum status walk_both(const struct walk *walk, struct error *error)
{
    const struct text_options *options = &walk->actual->text->options;
    const struct token *expected = &walk->golden->token, *found = &walk->actual->token;
    bool signs_differed = false, case_differed = false;

    do {
        TRY(walker_next(walk->golden, error));
        TRY(walker_next(walk->actual, error));

        bool words = expected->kind == TOKEN_WORD && found->kind == TOKEN_WORD;
        bool other_word = words && !same_word(expected, found, true);
        if (other_word && walk->same_structure)
            return STATUS_OK; /* The core counts and locates wrong words. */
        if (other_word || expected->kind != found->kind ||
            (expected->starts_line != found->starts_line && !options->ignore_line_breaks)) {
            say_difference(walk, error);
            say_cause(walk, error);
            return STATUS_BAD_DATA;
        }
        if (expected->follows_comma && found->follows_comma &&
            ((signs_differed && found->number.exponent == 0) ||
             (token_comma_zeros(expected) != token_comma_zeros(found) &&
              expected->number.digits == found->number.digits))) {
            say_difference(walk, error);
            SAY(error,
                "; the numbers differ if the comma is a decimal point (--decimal-comma), and "
                "are ambiguous if it is not");
            return STATUS_BAD_DATA;
        }
        signs_differed = token_is_minus_zero(expected) != token_is_minus_zero(found) &&
                         expected->number.digits == found->number.digits;
        if (words && !case_differed && !options->ignore_case &&
            !same_word(expected, found, false)) {
            case_differed = true;
            say_difference(walk, error);
            SAY(error, "; the letter case differs, which --ignore-case ignores");
        }
    } while (found->kind != TOKEN_END);
    return case_differed ? STATUS_BAD_DATA : STATUS_OK;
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
    free(walk.golden);
    free(walk.actual);
    return status;
}
