/*
 * Some text can be read in two ways: "3,14" is one number or two, and "3e000000" is 3 or a
 * hexadecimal word. Where the files give evidence of a second reading, they pass only if they pass
 * in that one too.
 */
#include <ctype.h>

#include "readers/text/walker.h"

enum {
    WIDTHS = 64,
    WORD_WIDTH =
        8,    /* The hexadecimal digits of 32 bits. Few names of this length look like that. */
    RARE = 8, /* In a dump of narrower words, at least one in this many shows what it is. */
};

/* Signs that a mark between digits belongs to one number. */
struct joints {
    bool is_sure;   /* Semicolons, tabs or quotes part such numbers, or a zero follows the mark. */
    bool is_likely; /* Something else shares their line. */
};

struct evidence {
    struct joints decimal_commas, digit_groups;
    bool commas_part_words; /* As in the header of ordinary CSV. */

    /* Tokens of hexadecimal digits, by their width. */
    uint64_t digit_runs[WIDTHS], lettered[WIDTHS], padded[WIDTHS];

    /* A bit for each count of decimals that is printed in this way. */
    uint64_t fixed_point, with_letter, with_bare_exponent;
    bool has_touching_numbers; /* As in "1.5-120", which was read as two. */
};

static void note_joint(struct joints *joints, const struct token *token, struct spelling spelling,
                       char before)
{
    const char *mark = token->text + token->length;
    const char *after = token->text + number_scan(token->text, &spelling, &(struct decimal){0});

    /* More commas make it part of a list, and brackets make it a pair. */
    if (after <= mark || token->gap.is_comma ||
        (*after == ',' && isgraph((unsigned char)after[1]) && !token->gap.is_quoted) ||
        (*after == '.' && is_digit(after[1])) ||
        (before && strchr("([{", before) && *after && strchr(")]}", *after)))
        return;

    const char *rest = after + strcspn(after, SEPARATORS "\r\n");
    char next = rest[strspn(rest, " ,")];
    joints->is_sure |= *mark != ',' || (mark[1] == '0' && is_digit(mark[2])) ||
                       strncmp(token->text, "-0,", 3) == 0 || token->gap.is_quoted ||
                       (token->gap.delimiters && !token->starts_line) || next == ';' ||
                       next == '\t';
    joints->is_likely |= !token->starts_line || (next && next != '\r' && next != '\n');
}

static void note_hex_digits(struct evidence *evidence, const struct token *token)
{
    const char *text = token->text;
    size_t width = token->length, digits = strspn(text, "0123456789");
    size_t letters = strspn(text, "abcdefABCDEF");

    if (width >= WIDTHS || width < 2 || strspn(text, HEX_DIGITS) != width)
        return;
    evidence->digit_runs[width]++;
    evidence->padded[width] += *text == '0';
    if (digits == width)
        return;

    /* "1e2" is a number, but no program prints one as "01e2" or "1e02". "f1" and "bf16" are names.
     */
    bool is_number = token->kind == TOKEN_NUMBER && *text != '0' &&
                     (text[digits + 1] != '0' || digits + 2 == width);
    bool is_name =
        letters && letters < width && letters + strspn(text + letters, "0123456789") == width;
    evidence->lettered[width] += width >= WORD_WIDTH || !(is_number || is_name || width % 2);
}

static void note_exponent(struct evidence *evidence, const struct token *token)
{
    const struct spelling always = {.bare_exponents = BARE_ALWAYS};
    const char *point = memchr(token->text, '.', token->length);

    if (!point)
        return;
    *(token_has_bare_exponent(token) ? &evidence->with_bare_exponent
      : token->number.has_exponent   ? &evidence->with_letter
                                     : &evidence->fixed_point) |=
        UINT64_C(1) << min_u64(strspn(point + 1, "0123456789"), 63);
    evidence->has_touching_numbers |=
        number_scan(token->text, &always, &(struct decimal){0}) > token->length;
}

/* Only lexer_next leaves room to look beyond a token, so this does without the walker's steps. */
static enum status note_all(struct walker *walker, struct evidence *evidence, struct error *error)
{
    struct spelling commas = walker->text->spelling, groups = commas;
    struct token token;
    char before = 0; /* The last byte of the token before, if that is a word. */

    commas.decimal_comma = groups.digit_groups = true;
    do {
        TRY(lexer_next(&walker->lexer, &token, error));
        note_hex_digits(evidence, &token);
        if (token.kind == TOKEN_NUMBER) {
            note_joint(&evidence->decimal_commas, &token, commas, before);
            note_joint(&evidence->digit_groups, &token, groups, before);
            note_exponent(evidence, &token);
        }
        evidence->commas_part_words |= token.gap.is_comma && isalpha((unsigned char)*token.text);
        before = (char)(token.kind == TOKEN_WORD ? token.text[token.length - 1] : '\0');
    } while (token.kind != TOKEN_END);
    return STATUS_OK;
}

static enum status gather(const struct text_source *text, struct evidence *evidence,
                          struct error *error)
{
    struct walker *walker = walker_new(text);
    enum status status = walker ? note_all(walker, evidence, error) : NO_MEMORY(error);

    walker_free(walker);
    return status;
}

static bool may_have_evidence(const struct text_outline *outline)
{
    return outline->has_oddities || outline->has_leading_zero ||
           (outline->has_commas && outline->has_other_gaps);
}

static bool shows(const struct joints *joints, const struct evidence *evidence)
{
    return joints->is_sure || (joints->is_likely && !evidence->commas_part_words);
}

static uint64_t hex_widths(const struct evidence sides[2])
{
    uint64_t widths = 0;

    for (size_t width = 0; width < WIDTHS; width++) {
        uint64_t lettered = sides[0].lettered[width] + sides[1].lettered[width];
        uint64_t padded = sides[0].padded[width] + sides[1].padded[width];
        uint64_t all = sides[0].digit_runs[width] + sides[1].digit_runs[width];

        if (sides[0].digit_runs[width] && sides[1].digit_runs[width] &&
            (lettered ? width >= WORD_WIDTH || RARE * (lettered + padded) >= all
                      : padded && width % WORD_WIDTH == 0))
            widths |= UINT64_C(1) << width;
    }
    return widths;
}

/* "1.2345-100" is doubtful beside "0.5000", unless "1.2345E-05" shows that it has an exponent. */
static bool may_be_two_numbers(const struct evidence *evidence)
{
    return evidence->with_bare_exponent & evidence->fixed_point & ~evidence->with_letter;
}

struct reading {
    bool is_shown;
    struct spelling spelling;
    const char *meaning, *option; /* The option that chooses it, if there is one. */
};

/* BAD_DATA, with the output to blame, unless the files pass in this reading. */
static enum status try_reading(const struct text_source *texts[2], const struct reading *reading,
                               const struct policy *policy, const struct engine *engine,
                               struct error *error)
{
    struct source *golden = NULL, *actual = NULL;
    struct file_result result = {0};
    enum status status = text_reopen(texts[0], reading->spelling, &golden, error);

    if (status == STATUS_BAD_DATA) /* Its format rules this reading out. */
        status = STATUS_OK;
    else if (status == STATUS_OK &&
             (status = text_reopen(texts[1], reading->spelling, &actual, error)) == STATUS_OK)
        compare_sources(golden, actual, policy, engine, NULL, &result);
    source_close(golden);
    source_close(actual);
    if (status == STATUS_BAD_DATA)
        append(result.reason, MESSAGE_SIZE, "%s", error->message);
    else if (result.verdict == VERDICT_PASS)
        return status;
    return FAULT(
        error, CAUSE_VALUES,
        "the files are ambiguous, and do not match if %s (%s%s--plain-numbers rules that out): %s",
        reading->meaning, reading->option ? reading->option : "",
        reading->option ? " says so, and " : "", result.reason);
}

static enum status try_readings(const struct text_source *texts[2], const struct policy *policy,
                                const struct engine *engine, struct file_result *result,
                                struct error *error)
{
    struct evidence sides[2] = {0};
    const struct evidence *golden = &sides[0], *actual = &sides[1];
    const struct spelling own = texts[0]->spelling;
    bool both_have_marks = true;

    for (int side = 0; side < 2; side++) {
        TRY(gather(texts[side], &sides[side], error));
        both_have_marks &= texts[side]->outline.has_commas || texts[side]->outline.has_oddities;
    }

    uint64_t widths = hex_widths(sides) & ~own.hex_widths;
    const struct reading readings[] = {
        {both_have_marks && !own.digit_groups &&
             (shows(&golden->decimal_commas, golden) || shows(&actual->decimal_commas, actual)),
         {.decimal_comma = true},
         "a comma is a decimal point",
         "--decimal-comma"},
        {both_have_marks &&
             (shows(&golden->digit_groups, golden) || shows(&actual->digit_groups, actual)),
         {own.decimal_comma, .digit_groups = true},
         "the digits are grouped in threes",
         "--digit-groups"},
        {widths != 0,
         {own.decimal_comma, own.digit_groups, .hex_widths = widths},
         "the words of fixed width are hexadecimal"},
        {may_be_two_numbers(golden) || may_be_two_numbers(actual),
         {own.decimal_comma, own.digit_groups, BARE_NEVER},
         "a form such as 1.2345-100 is two numbers"},
        {golden->has_touching_numbers && actual->has_touching_numbers,
         {own.decimal_comma, own.digit_groups, BARE_ALWAYS},
         "a form such as 1.5-100 is one number with an exponent"},
    };
    for (const struct reading *each = readings; each < readings + COUNT_OF(readings); each++) {
        if (each->is_shown && result->verdict == VERDICT_PASS)
            TRY(try_reading(texts, each, policy, engine, error));
        else if (each->is_shown && each->option && !strstr(result->reason, each->option))
            append(result->reason, MESSAGE_SIZE, "; if %s, give %s", each->meaning, each->option);
    }
    return STATUS_OK;
}

enum status text_review(struct source *golden, struct source *actual, const struct policy *policy,
                        const struct engine *engine, struct file_result *result,
                        struct error *error)
{
    const struct text_source *texts[2] = {as_text(golden), as_text(actual)};
    bool has_passed = result->verdict == VERDICT_PASS;

    if (!texts[0]) /* No golden has shown that the expressions are spelt right. */
        return has_passed ? text_check_kept(texts[1], error) : STATUS_OK;
    if (!texts[1] || texts[0]->options.plain_numbers)
        return STATUS_OK;
    if (has_passed && policy_selects(policy, "numbers"))
        TRY(text_check_indices(texts[0], texts[1], error));
    if (texts[0]->is_second_reading ||
        !(may_have_evidence(&texts[0]->outline) || may_have_evidence(&texts[1]->outline)))
        return STATUS_OK;
    return try_readings(texts, policy, engine, result, error);
}
