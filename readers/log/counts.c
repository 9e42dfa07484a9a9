#include "readers/log/counts.h"

bool is_denied(const struct word *word)
{
    const struct word *at = word;

    while (!at->mark && at > word - 4 &&
           (at[-1].is_plural || is(at - 1, "the") || is(at - 1, "any") ||
            (at[-1].meaning & (WORD_TALLY | WORD_CHECK)) ||
            (word->meaning == WORD_ERRORS && at[-1].meaning == WORD_OTHER)))
        at--;
    return comes_after(at, WORD_NONE) || comes_after(word, WORD_NOT) ||
           (has_mark(word + 1, ":=?") && (word[1].meaning == WORD_NONE || is(word + 1, "false")) &&
            (!word[2].meaning || (word[2].meaning & (WORD_ERROR | WORD_ERRORS))));
}

static enum count count_in(const struct word *number)
{
    return number->is_zero ? COUNT_ZERO : number->is_integer ? COUNT_SOME : COUNT_FRACTION;
}

/* "FAILED: 0, SKIPPED: 1" is a tally, but "FAILED: 0 of 512 match" and "FAILED: 0 != 4" are not. */
static bool ends_tally(const struct word *number)
{
    const struct word *at = number + 1;

    if (follows_as(at, WORD_NUMBER) || has_mark(at, "#<>:"))
        return false;
    while ((at->meaning & (WORD_NUMBER | WORD_TALLY)) ||
           (at->is_plural && at->meaning != WORD_MATCH))
        at++;
    return !at->meaning ||
           (at[1].meaning == WORD_NUMBER && at->meaning != WORD_EXPECTED &&
            (has_mark(at + 1, ":=") || at->meaning == WORD_PASSED || is(at, "skipped")) &&
            !is(at, "actual") && !is(at, "got"));
}

/* "errors = 3", "Failed tests: 0", "Non-Matching Outputs Beyond 0.05 Percent: 0". */
static enum count count_after(const struct word *word)
{
    bool is_noun = word->meaning == WORD_ERRORS, names_things = is_noun;
    const struct word *at = word + 1;

    for (; at->meaning && (!at->mark || (is_noun && has_mark(at, "-()"))); at++) {
        if (!is_noun && (at->meaning & (WORD_PLACE | WORD_NUMBER)))
            break;
        names_things |= at->is_plural;
    }
    if (at->meaning != WORD_NUMBER || !has_mark(at, ":=") || (at > word + 1 && !names_things)) {
        at = word + 1;
        if (!follows_as(at, WORD_NUMBER) ||
            (at[1].meaning && comes_after(word, WORD_NUMBER) && !at[1].mark))
            return COUNT_ABSENT;
    }
    if (is_noun)
        return count_in(at);
    return at->is_zero && ends_tally(at) ? COUNT_ZERO : COUNT_SOME;
}

const struct word *number_before(const struct word *word)
{
    const struct word *at = word;

    for (int i = 0; i < 3 && !at->mark && at[-1].meaning && at[-1].meaning != WORD_NUMBER; i++) {
        at--;
        if (!at->is_plural && at->meaning != WORD_TALLY && !at[1].is_plural &&
            !(word->meaning == WORD_ERRORS && (i == 0 || !at[-2].meaning)))
            return NULL;
    }
    if (!comes_after(at, WORD_NUMBER))
        return NULL;
    at--;
    if (at->mark == '/' && at[-1].meaning == WORD_NUMBER)
        return at - 1;
    if (is(at - 1, "of") && at[-2].meaning == WORD_NUMBER)
        return at - 2;
    return is(at - 1, "of") && is(at - 2, "out") && at[-3].meaning == WORD_NUMBER ? at - 3 : at;
}

bool is_count(const struct word *number, const struct word *word)
{
    const struct word *before = number - 1;

    if (word->meaning == WORD_ERRORS || word[-1].meaning == WORD_ERRORS || !before->meaning ||
        before->is_plural || (before->meaning & (WORD_PASSED | WORD_TALLY)) ||
        (word[1].meaning && word[1].is_plural && !word[1].mark))
        return true;
    return number->mark && (number + 1 < word || is(before, "skipped") ||
                            (word[1].meaning == WORD_NUMBER &&
                             (word[2].meaning == WORD_PASSED || is(word + 2, "skipped"))));
}

enum count count_of(const struct word *word)
{
    enum count after = count_after(word);
    const struct word *number = number_before(word);

    if (after != COUNT_ABSENT)
        return after;
    return number && is_count(number, word) ? count_in(number) : COUNT_ABSENT;
}

bool ends_with_zero(const struct words *line)
{
    const struct word *last = &line->items[line->count - 1];

    return last->is_zero && has_mark(last, ":=");
}
