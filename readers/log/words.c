#include "readers/log/words.h"

#include <pthread.h>
#include <string.h>

#include "base/status.h"

#define DIGITS "0123456789"

/* Rodinia's lud spells it "dismatch", and one of MGPUSim's benchmarks "Passsed". */
static const struct {
    enum meaning meaning;
    const char *words;
} vocabulary[] = {
    {WORD_FAILED, " failed unsuccessful nok "},
    {WORD_FAILURE, " fail fails failure failing "},
    {WORD_WRONG, " incorrect wrong mismatch dismatch missmatch mismatched mismatching miscompare "
                 " discrepancy erroneous corruption "},
    {WORD_ERRORS, " errors failures mismatches miscompares discrepancies "
                  " nerrors numerrors errorcount nummismatches mismatchcount numfailures "},
    {WORD_ERROR, " error err "},
    {WORD_DIFFERS, " differ differs different disagree disagrees "},
    {WORD_BAD, " invalid unexpected bad inconsistent unequal unmatched corrupt corrupted "},
    {WORD_PASSED, " pass passed passsed success successful succeeded ok correct verified valid "
                  " validates "},
    {WORD_MATCH,
     " match matches matched matching agree equal identical allclose np.allclose torch.allclose "},
    {WORD_NOT, " not don't doesn't didn't isn't aren't dont doesnt didnt isnt "},
    {WORD_NONE, " no none zero without never nothing "},
    {WORD_CHECK, " test tests testing result results verify verifying verification validate "
                 "validating validation check checks compare comparing comparison correctness "
                 "checksum answer answers solution output outputs image images selftest "},
    {WORD_DATA, " value values elements array arrays matrices vectors keys "},
    {WORD_EXPECTED, " expected expect expecting reference ref gold golden "},
    {WORD_PLACE, " at index idx element position pos row i "},
    {WORD_TALLY, " total number num n nb count cnt of out and with found detected occurred "
                 "occured summary were are "},
    {WORD_MEASURE, " max maximum min mean average avg relative absolute rms reservation cas "},
    {WORD_QUANTITY, " rate ratio probability penalty score cost bound limit tolerance allowed "
                    "tolerated corrected "},
    {WORD_STAGE, " forward backward first second single low high time "},
    {WORD_MAYBE, " if whether unless will would may might "},
    {WORD_RECOVERY, " retry retrying ignored ignoring fallback falling skipping "},
    {WORD_SETUP, " read reading load loading loaded write writing written saving saved open "
                 "opening init initializing initialization setup creating allocating "},
    {WORD_RUNTIME, " cuda opencl hip sycl cublas cufft cusparse cusolver curand cudnn cutlass nccl "
                   " nvrtc hipblas rocblas fatal "},
    {WORD_WORK,
     " allocate launch copy execute run synchronize build compile compute correctly solve "},
};

/* Not ctype's, whose answers depend on the locale. */
static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The vocabulary as a hash table with room to spare. Written once. */
static struct entry {
    char text[WORD_SIZE];
    enum meaning meaning;
} table[1024];

/* The word's entry, or the empty one where it belongs. */
static struct entry *entry_of(const char *text, size_t length)
{
    size_t slot = 0;

    for (size_t i = 0; i < length; i++)
        slot = slot * 31 + (unsigned char)text[i];
    for (;; slot++) {
        struct entry *entry = &table[slot % COUNT_OF(table)];

        if (!entry->meaning || (!entry->text[length] && memcmp(entry->text, text, length) == 0))
            return entry;
    }
}

static void fill_table(void)
{
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
        for (const char *at = vocabulary[i].words; *(at += strspn(at, " "));) {
            size_t length = strcspn(at, " ");
            struct entry *entry = entry_of(at, length);

            memcpy(entry->text, at, length);
            entry->meaning = vocabulary[i].meaning;
            at += length;
        }
    }
}

static enum meaning meaning_of(const char *text, size_t length)
{
    enum meaning meaning = length < WORD_SIZE ? entry_of(text, length)->meaning : WORD_OTHER;

    return meaning ? meaning : WORD_OTHER;
}

/* "num_errors" is a count and "TEST_FAILED" a verdict, but "cache_fails" and "mark_FAILED" are
 * only names. */
static enum meaning meaning_of_name(const struct word *word)
{
    unsigned all = 0;

    for (const char *at = word->text; *at; at += *at == '_') {
        size_t length = strcspn(at, "_");

        all |= meaning_of(at, length);
        at += length;
    }
    if (all == (WORD_CHECK | WORD_FAILED) && word->is_capitals)
        return WORD_FAILED;
    all &= ~(unsigned)WORD_CHECK;
    if (all == (WORD_TALLY | WORD_ERROR))
        return strstr(word->text, "total") ? WORD_OTHER : WORD_ERRORS;
    return (all & WORD_TALLY) && (all & ~(unsigned)WORD_TALLY) &&
                   !(all & ~(unsigned)(WORD_TALLY | WORD_ERRORS | WORD_FAILED | WORD_FAILURE |
                                       WORD_WRONG))
               ? WORD_ERRORS
               : WORD_OTHER;
}

static void keep_text(struct word *word, const char *from, const char *end)
{
    for (size_t i = 0; i < WORD_SIZE - 1 && from + i < end; i++)
        word->text[i] = (char)(is_letter(from[i]) ? from[i] | 0x20 : from[i]);
}

static const char *read_number(struct word *word, const char *from)
{
    const char *at = from + strspn(from, DIGITS);

    word->meaning = WORD_NUMBER;
    word->is_integer = !(*at == '.' && is_digit(at[1]));
    if (!word->is_integer)
        at += 1 + strspn(at + 1, DIGITS);
    word->is_zero = from + strspn(from, "0.") >= at;
    if ((*at | 0x20) == 'e' && is_digit(at[1 + (at[1] == '-' || at[1] == '+')])) {
        word->is_integer &= at[1] == '+' && strspn(at + 2, "0") < strspn(at + 2, DIGITS); /* %g */
        at += 2 + strspn(at + 2, DIGITS);
    }
    keep_text(word, from, at);
    return at;
}

/* A dot joins "failed.txt", but not "result...FAILED" or "done.FAILED". */
static bool continues_word(const char *at)
{
    return is_letter(*at) || is_digit(*at) || *at == '_' || (*at == '/' && is_letter(at[1])) ||
           ((*at == '.' || *at == '\'') && at[1] >= 'a' && at[1] <= 'z') ||
           (at[0] == '\'' && at[1] == 'T');
}

/* Either word of "--fail-fast", in a command that was echoed. */
static bool is_in_option(const char *line, const char *word)
{
    const char *at = word;

    while (at > line && word - at < WORD_SIZE &&
           (at[-1] == '-' || (at[-1] >= 'a' && at[-1] <= 'z')))
        at--;
    return at > line && at[-1] == ' ' && at[0] == '-' && at[1] == '-' && at[2] >= 'a';
}

static const char *read_word(struct word *word, const char *line, const char *from)
{
    const char *at = from;

    word->is_capitals = true;
    for (; continues_word(at); at++)
        word->is_capitals &= *at < 'a';

    size_t length = (size_t)(at - from);
    bool has_suffix = strncmp(at, "(s)", 3) == 0 || strncmp(at, "(es)", 4) == 0;

    keep_text(word, from, at);
    word->is_plural = has_suffix || ((at[-1] | 0x20) == 's' && length > 3 && !strchr("su", at[-2]));
    if ((word->mark == '/' && from[-1] == '/') || is_in_option(line, from))
        word->meaning = WORD_OTHER;
    else if (length < WORD_SIZE && memchr(from, '_', length))
        word->meaning = meaning_of_name(word);
    else
        word->meaning = meaning_of(word->text, length);
    if (has_suffix && (word->meaning & (WORD_ERROR | WORD_FAILURE | WORD_WRONG)))
        word->meaning = WORD_ERRORS;
    return has_suffix ? strchr(at, ')') + 1 : at;
}

bool is_among(const struct word *word, const char *list)
{
    size_t length = strlen(word->text);

    for (const char *at = list; length && (at = strstr(at + 1, word->text));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* Some pairs of words mean one thing. Returns whether `word` became part of the one before. */
static bool join(struct word *before, const struct word *word)
{
    if (word->meaning == WORD_NUMBER)
        return false;

    bool is_count = is(word, "count") || is(word, "cnt");

    if (is(word, "tolerance") && !word->mark &&
        (strncmp(before->text, "exceed", 6) == 0 || is(before, "outside") ||
         (is(before, "of") && is(before - 1, "out")))) {
        before->meaning = WORD_WRONG;
        return true;
    }
    /* PolyBench's count of wrong values. With other words before it, it is about a cache. */
    if (is(word, "misses") && is(before, "of") && is(before - 1, "number") && !before[-2].meaning) {
        before->meaning = WORD_ERRORS;
        return true;
    }
    if (is(before, "should") && is(word, "be"))
        before->meaning = WORD_EXPECTED;
    if ((is(before, "non") && is(word, "zero")) ||
        (before->meaning == WORD_EXPECTED && is_among(word, " to be get value ")) ||
        (before->meaning == WORD_RUNTIME && is_among(word, " runtime driver api ")) ||
        (is_among(before, " exceed exceeds exceeded ") && is_among(word, " the ")))
        return true;
    if ((is_count && !word->mark && (before->meaning & (WORD_ERROR | WORD_FAILURE | WORD_WRONG))) ||
        (is(before, "non") && is(word, "matching"))) {
        before->meaning = WORD_ERRORS;
        return true;
    }
    return false;
}

const char *words_read(struct words *words, const char *line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct word edge = {.mark = '\n'};
    struct word *items = words->storage + EDGE_WORDS;
    const char *start = line;
    int count = 0;
    char mark = '\0';

    pthread_once(&once, fill_table);
    for (int i = 1; i <= EDGE_WORDS; i++)
        items[-i] = edge;
    while (*line && count < MAX_WORDS) {
        if (!is_letter(*line) && !is_digit(*line) && *line != '_') {
            if (*line == '=' && mark == '!')
                mark = '#';
            else if (*line != ' ' && *line != '\t')
                mark = *line;
            line++;
            continue;
        }

        struct word *word = &items[count];
        *word = (struct word){.mark = mark};
        line = is_digit(*line) ? read_number(word, line) : read_word(word, start, line);
        mark = '\0';
        /* Only the ends of a long row of numbers can matter. */
        if (count >= 4 &&
            (word[0].meaning & word[-1].meaning & word[-2].meaning & word[-3].meaning &
             word[-4].meaning & WORD_NUMBER) &&
            word->mark != '#')
            word[-1] = word[0];
        else
            count += !join(word - 1, word);
    }
    for (int i = 0; i < EDGE_WORDS; i++)
        items[count + i] = edge;
    if (mark == '!')
        items[count].mark = mark;
    words->items = items;
    words->count = count;
    words->meanings = 0;
    for (int i = 0; i < count; i++)
        words->meanings |= items[i].meaning;
    return line;
}
