/* Failure is read broadly and success narrowly, since either mistake the other way passes a wrong
 * run. Each rule looks at one word and its neighbours; the line's edges stop every walk. */
#include "readers/log/self_check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "readers/log/counts.h"
#include "readers/log/sieve.h"

/* "max errors", "failure rate", and an aligner's "mismatch = -1". */
static bool is_measured(const struct word *word)
{
    if (is(word, "wrong") || is(word, "incorrect") || word->is_capitals)
        return is(word + 1, "rate") || is(word + 1, "ratio") ||
               (word->meaning == WORD_ERROR && (word[1].meaning & WORD_QUANTITY));
    return (comes_after(word, WORD_MEASURE) && word[1].meaning != WORD_PLACE) ||
           follows_as(word + 1, WORD_QUANTITY) || is(word - 1, "allowed") ||
           (word[1].meaning == WORD_NUMBER && word[1].mark == '-' && is(word, "mismatch"));
}

/* A warning, or a failure that the program got over, counts only if it is about a result. */
static bool is_minor(const struct words *line, const struct word *word)
{
    if ((line->meanings & WORD_CHECK) ||
        ((word->meaning & (WORD_WRONG | WORD_ERRORS)) && (line->meanings & WORD_NUMBER)))
        return false;
    for (const struct word *at = line->items; at < word; at++)
        if (is(at, "warning") || is(at, "warn"))
            return true;
    return line->meanings & WORD_RECOVERY;
}

static bool is_supposed(const struct word *word)
{
    for (const struct word *at = word; !at->mark && at->meaning; at--)
        if (at[-1].meaning == WORD_MAYBE || is(at - 1, "should"))
            return true;
    return false;
}

static bool is_excused(const struct words *line, const struct word *word)
{
    if (is(line->items, "usage") || (is(word + 1, "as") && word[2].meaning == WORD_EXPECTED) ||
        (is(word - 1, "or") && word[-2].meaning == WORD_PASSED) ||
        (comes_after(word, WORD_EXPECTED) && is_among(word - 1, " expected expect should ") &&
         word->meaning != WORD_FAILED))
        return true;
    if (word->is_capitals && word->meaning != WORD_ERROR)
        return false;
    return is_minor(line, word) || is_supposed(word);
}

static bool shouts_pass(const struct words *line)
{
    const struct word *last = &line->items[line->count - 1];

    return last->meaning == WORD_PASSED && last->is_capitals && last->mark;
}

static bool is_discovery(const struct word *word)
{
    return is(word, "found") || is(word, "detected") || strncmp(word->text, "occur", 5) == 0;
}

/* "Total errors = 0" is a success, but "ECC errors = 0" is about something else. */
static enum self_check read_errors(const struct words *line, const struct word *word)
{
    const unsigned plain = WORD_ERRORS | WORD_NUMBER | WORD_TALLY | WORD_NONE;
    enum count count = count_of(word);

    if (is_measured(word) || count == COUNT_FRACTION)
        return SELF_CHECK_SILENT;
    if (count == COUNT_ZERO || (count == COUNT_ABSENT && is_denied(word)))
        return (line->meanings & WORD_CHECK) || !(line->meanings & ~plain) ? SELF_CHECK_PASSED
                                                                           : SELF_CHECK_SILENT;
    if (count == COUNT_ABSENT && !is_discovery(word + 1) && !is_discovery(word - 1) &&
        word[1].mark != '!' && !is(word - 1, "with") &&
        !(is(word + 1, "were") && is_discovery(word + 2)))
        return SELF_CHECK_SILENT;
    /* A program that allows a few errors has the last word. */
    return shouts_pass(line) ? SELF_CHECK_SILENT : SELF_CHECK_FAILED;
}

static bool reports_failure(const struct words *line, const struct word *word)
{
    if (is_denied(word) || count_of(word) == COUNT_ZERO)
        return false;
    if (word->is_capitals)
        return !is_measured(word);
    if (word->meaning != WORD_WRONG && is(word + 1, "to") && !word[1].mark)
        return word[2].meaning & (WORD_CHECK | WORD_MATCH | WORD_WORK);
    if (word->meaning == WORD_FAILED)
        return true;
    if (is_measured(word))
        return false;
    return word->meaning == WORD_WRONG || word[1].mark || word == line->items ||
           comes_after(word, WORD_CHECK | WORD_RUNTIME) ||
           (word[1].meaning & (WORD_PLACE | WORD_NUMBER)) || is(word + 1, "in") ||
           is(word + 1, "on") || is_discovery(word + 1);
}

/* "[ERROR] ...", "rank 2: ERROR: ...", "Status: ERROR", "ERROR in the scan", but no heading. */
static bool shouts_error(const struct words *line, const struct word *word)
{
    const struct word *next = word + 1;

    if (!word->is_capitals || !is(word, "error") || next->meaning == WORD_NUMBER ||
        is_among(next, " nan inf ") || is(word - 1, "level"))
        return false;
    if (!next->meaning)
        return has_mark(word, ":[.*");
    return has_mark(next, ":]!") || (word == line->items && !next->mark && !next->is_capitals &&
                                     !(next[1].meaning == WORD_NUMBER && !next[1].is_integer));
}

/* "ERROR: sums differ" and "Error at 3" complain. "Error: 0.01" and "Error bound: 2" measure. */
static bool reports_error(const struct words *line, const struct word *word)
{
    const struct word *next = word + 1;
    bool leads = word == line->items, names_place = next->mark == '@' || is(next, "at");

    if (is_denied(word) || is_measured(word) || next->meaning == WORD_PASSED)
        return false;
    if (is(word - 1, "returned"))
        return !next->is_zero;
    if (is_discovery(next + is(next, "was")) || next->mark == '!' || shouts_error(line, word))
        return true;
    if (comes_after(word, WORD_RUNTIME))
        return (names_place || is_among(next, " on in ") || has_mark(next, ":(") ||
                next->is_integer) &&
               !next->is_zero && !strstr(next->text, "success");
    if (is(next, "at") && next[1].meaning && has_mark(next + 2, "([") && next[2].is_integer)
        return true;
    if (!leads && !comes_after(word, WORD_CHECK))
        return false;
    if (is(next, "in") && next[1].meaning == WORD_PLACE)
        return next[2].is_integer;
    if (names_place)
        return next->mark == '@' || next[1].is_integer || next[1].meaning == WORD_PLACE ||
               (line->meanings & (WORD_EXPECTED | WORD_DIFFERS | WORD_BAD));
    if (next->meaning == WORD_NUMBER)
        return next->is_integer &&
               ((line->meanings & WORD_EXPECTED) ||
                (leads && word->is_capitals && !next->is_zero && !next[1].is_zero));
    if (is_among(next, " validating verifying ") ||
        (next->meaning == WORD_EXPECTED && next[1].is_integer))
        return true;
    if (!next->meaning)
        return leads ? word->is_capitals : !is(word - 2, "of");
    return leads && is(word, "error") && has_mark(next, ":!,-") && !is(next, "nan") &&
           !is(next, "inf") && !(next[1].meaning == WORD_NUMBER && !next[1].is_integer);
}

static bool are_other_integers(const struct word *one, const struct word *other)
{
    return one->is_integer && other->is_integer &&
           strtoull(one->text, NULL, 10) != strtoull(other->text, NULL, 10);
}

/* "expected to be 3 but is 4", "expected 3, got 4", "c[2] = 4, expected 3". */
static bool reports_surprise(const struct word *word)
{
    const struct word *number = word + 1, *after = number + 1;

    if (number->meaning != WORD_NUMBER || is_among(word, " ref reference "))
        return false;
    if (number->is_zero && after->text[0] == 'x') /* The rest of "0x1f". */
        after++;
    if (is(after, "but"))
        return true;
    if (is_among(after, " got actual found "))
        return are_other_integers(number, after + 1);
    return (is_among(word - 2, " got actual found is ") || (word[-2].meaning & WORD_CHECK) ||
            (word[-2].is_integer && word[-2].mark == '[')) &&
           after->mark && are_other_integers(word - 1, number);
}

/* "4 != 5", "4 (device) != 5 (host)" or "a[1] (4) != b[1] (5)". `word` follows the sign. */
static bool reports_inequality(const struct word *word)
{
    const struct word *left = word[-1].meaning == WORD_OTHER ? word - 2 : word - 1;

    if (left->meaning != WORD_NUMBER)
        return false;
    return word->meaning == WORD_NUMBER ? !is(word, left->text)
                                        : word[1].is_integer && word[1].mark == '[';
}

/* "Results differ", "3 values are different", "invalid result", but not "different seeds". */
static bool reports_difference(const struct words *line, const struct word *word)
{
    if (is_denied(word) || count_of(word) == COUNT_ZERO)
        return false;
    if ((word->meaning == WORD_BAD || word->is_capitals) && !word[1].mark &&
        is_among(word + 1, " result results answer checksum value "))
        return !is(word + 2, "for");
    if (word->meaning == WORD_DIFFERS && word[1].mark && word[1].mark != '-')
        return !is(word, "different") || is_among(word - 1, " is are ") ||
               (line->meanings & (WORD_CHECK | WORD_EXPECTED));
    return (line->meanings & (WORD_CHECK | WORD_EXPECTED | WORD_DATA)) &&
           (word[1].mark || is_among(word + 1, " from at ") ||
            (word[1].meaning == WORD_CHECK &&
             (word->is_capitals || is(word, "unexpected") || is(word + 2, "at"))));
}

/* "Passed: false", "Results match? No". Any other word could make it a setting. */
static bool is_answered_no(const struct words *line, const struct word *word)
{
    const struct word *last = &line->items[line->count - 1];

    return has_mark(last, ":=?") && is_among(last, " no false ") &&
           (last == word + 1 || word[1].mark == '(') && !is_among(word, " verified valid ") &&
           (word == line->items || strstr(word->text, "allclose") ||
            (word - 1 == line->items && comes_after(word, WORD_CHECK)));
}

/* What a result must be, said in words that mean nothing without their "not". */
static bool reports_shortfall(const struct words *line, const struct word *word)
{
    if (is_among(word, " correctly properly "))
        return (line->meanings & WORD_NOT) && !(line->meanings & WORD_SETUP);
    if (is(word, "same") && is(word - 1, "the"))
        return comes_after(word - 1, WORD_NOT) && (line->meanings & (WORD_CHECK | WORD_DATA));
    if (!comes_after(word, WORD_NOT))
        return false;
    if (is_among(word, " validate verify "))
        return is_among(word - 2, " does did ") && !word[1].meaning;
    if (is(word, "close"))
        return is_among(word - 2, " is are ") && !word[1].meaning;
    if (is(word, "sorted"))
        return !word[1].meaning && !is(line->items, "input");
    return is(word, "within") && count_of(word) != COUNT_ZERO;
}

/* "The error is too large", "difference 0.5 exceeds 0.1". */
static bool reports_excess(const struct words *line, const struct word *word)
{
    if (!is_among(word, " exceeds exceeded ") &&
        !(is(word, "too") && is_among(word + 1, " large big high ")))
        return false;
    if ((line->meanings & (WORD_NOT | WORD_NONE | WORD_MAYBE)) || ends_with_zero(line))
        return false;
    while (word-- > line->items)
        if (is_among(word, " error difference diff deviation tolerance "))
            return true;
    return false;
}

/* "NaN detected", "the result is NaN". */
static bool reports_nan(const struct words *line, const struct word *word)
{
    return !is_denied(word) && count_of(word) != COUNT_ZERO && !ends_with_zero(line) &&
           (is_discovery(word + 1) || is_discovery(word - 1) ||
            (is_among(word - 1, " is contains ") && word[-2].meaning == WORD_CHECK)) &&
           !(line->meanings & WORD_EXPECTED);
}

/* "3 of 5 tests passed", "3/5 correct". */
static bool is_short_of_all(const struct word *word)
{
    const struct word *number = is_among(word, " passed correct ") ? number_before(word) : NULL;
    const struct word *all = word;

    if (!number || !is_count(number, word) || (number[-1].meaning == WORD_OTHER && !number->mark))
        return false;
    while (all->meaning != WORD_NUMBER)
        all--;
    return are_other_integers(number, all);
}

/* A classifier's "98/100 correct" is only its accuracy. */
static bool must_be_all(const struct word *word)
{
    const char *results = " results values elements ";

    return is(word, "passed") || is_among(word + 1, results) || is_among(word - 1, results) ||
           is_among(word - 2, results);
}

static bool reports_success(const struct words *line, const struct word *word)
{
    bool is_verdict = word->is_capitals && strncmp(word->text, "pass", 4) == 0;
    const unsigned tally = WORD_PASSED | WORD_FAILED | WORD_NUMBER;
    bool is_alone = line->meanings == WORD_PASSED ||
                    (is(word, "passed") && !(line->meanings & ~tally)) ||
                    (word == line->items && word[1].mark) ||
                    (word->mark == ':' && word[-1].is_integer && strchr(word[-2].text, '/'));

    if ((line->meanings & (WORD_MAYBE | WORD_RECOVERY | WORD_SETUP | WORD_NOT)) ||
        is(line->items, "usage") || follows_as(word + 1, WORD_QUANTITY) || is_denied(word) ||
        (comes_after(word, WORD_STAGE) && (is(word, "pass") || !word->is_capitals)) ||
        count_of(word) == COUNT_ZERO || word[1].mark == '?')
        return false;
    if (word[1].meaning == WORD_NUMBER && !has_mark(word + 1, ",;/(|.!"))
        return is_verdict && is(word, "passed") && !word[1].is_zero;
    if (is_verdict)
        return word[1].mark || is(word, "passed") || is(word + 1, "for") || word->mark == ':';
    if (word->meaning == WORD_MATCH && (word[1].meaning == WORD_EXPECTED || is(word + 1, "cpu")))
        return word[-1].meaning == WORD_CHECK;
    if (!word[1].mark)
        return false;
    if (is(word - 1, "returned"))
        return is(word - 2, "completed");
    if (word->meaning == WORD_MATCH || is(word, "valid"))
        return line->meanings & WORD_CHECK;
    return (line->meanings & WORD_CHECK) || is_alone;
}

static enum self_check read_word(const struct words *line, const struct word *word)
{
    bool fails;

    switch (word->meaning) {
    case WORD_ERRORS:
        return is_excused(line, word) ? SELF_CHECK_SILENT : read_errors(line, word);
    case WORD_FAILED:
    case WORD_FAILURE:
    case WORD_WRONG:
        fails = reports_failure(line, word);
        break;
    case WORD_ERROR:
        fails = reports_error(line, word);
        break;
    case WORD_DIFFERS:
    case WORD_BAD:
        fails = reports_difference(line, word);
        break;
    case WORD_EXPECTED:
        fails = reports_surprise(word);
        break;
    case WORD_NUMBER:
        fails = false;
        break;
    case WORD_PASSED:
    case WORD_MATCH:
        /* "Not verified" says only that there was no check. */
        fails =
            (is_short_of_all(word) && must_be_all(word)) || is_answered_no(line, word) ||
            (comes_after(word, WORD_NOT) && !is(word, "verified") && count_of(word) != COUNT_ZERO);
        if (!fails && !is_short_of_all(word) && reports_success(line, word))
            return SELF_CHECK_PASSED;
        break;
    default:
        fails = is(word, "nan") ? reports_nan(line, word)
                                : reports_shortfall(line, word) || reports_excess(line, word);
        break;
    }
    fails = fails || (word->mark == '#' && reports_inequality(word));
    return fails && !is_excused(line, word) ? SELF_CHECK_FAILED : SELF_CHECK_SILENT;
}

static struct sieve stems; /* Written once. */

/* Every word that read_word acts on holds one of these, but for "ok" and "!=". */
static void add_stems(void)
{
    static const char *const all[] = {"fail", "erro", "err:", "matc", "wron", "pass", "succ",
                                      "corr", "diff", "veri", "vali", "expe", "gold", "equa",
                                      "agre", "iden", "misc", "disc", "tole", "erly", "ithi",
                                      "rupt", "disa", "nsis", "shou", "same", "sort", "nan ",
                                      " nan", "bad ", " bad", "xcee", "too ", "lose", "f mis"};

    for (size_t i = 0; i < COUNT_OF(all); i++)
        sieve_add(&stems, all[i]);
}

static bool may_hold_verdict(const char *line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, add_stems);
    if (sieve_find(&stems, line))
        return true;
    for (const char *at = line; (at = strpbrk(at, "kK=")); at++)
        if (at > line && (*at == '=' ? at[-1] == '!' : (at[-1] | 0x20) == 'o'))
            return true;
    return false;
}

enum self_check self_check_read(const char *line)
{
    enum self_check verdict = SELF_CHECK_SILENT;
    struct words words;

    if (!may_hold_verdict(line))
        return verdict;
    while (*line && verdict != SELF_CHECK_FAILED) {
        line = words_read(&words, line);
        for (int i = 0; i < words.count; i++) {
            enum self_check found = read_word(&words, &words.items[i]);

            verdict = found > verdict ? found : verdict;
        }
    }
    return verdict;
}
