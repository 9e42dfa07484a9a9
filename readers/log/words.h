/* A program's line as a list of words and numbers, each with what it means for a self-check. */
#ifndef READERS_LOG_WORDS_H
#define READERS_LOG_WORDS_H

#include <stdbool.h>
#include <string.h>

/* Bits, so that a set of meanings is a mask. words.c lists the words that have each. */
enum meaning {
    WORD_OTHER = 1 << 0,
    WORD_NUMBER = 1 << 1,
    WORD_FAILED = 1 << 2,
    WORD_FAILURE = 1 << 3,
    WORD_WRONG = 1 << 4,
    WORD_ERRORS = 1 << 5, /* Bad things, counted. */
    WORD_ERROR = 1 << 6,  /* As often a measure as a complaint. */
    WORD_DIFFERS = 1 << 7,
    WORD_PASSED = 1 << 8,
    WORD_MATCH = 1 << 9,
    WORD_NOT = 1 << 10,
    WORD_NONE = 1 << 11,
    WORD_CHECK = 1 << 12, /* Shows that the line is about a result. */
    WORD_EXPECTED = 1 << 13,
    WORD_PLACE = 1 << 14,
    WORD_TALLY = 1 << 15,    /* Goes with a count. */
    WORD_MEASURE = 1 << 16,  /* Makes a measure of the word after it, as in "max error". */
    WORD_QUANTITY = 1 << 17, /* The same of the word before it, as in "failure rate". */
    WORD_STAGE = 1 << 18,    /* Before "pass", it names a stage of the work. */
    WORD_MAYBE = 1 << 19,    /* What follows could happen, but has not. */
    WORD_RECOVERY = 1 << 20, /* The program got over what failed. */
    WORD_SETUP = 1 << 21,    /* Work whose success says nothing about a result. */
    WORD_WORK = 1 << 22,     /* Work without which there is no result. */
    WORD_RUNTIME = 1 << 23,  /* A library, or "fatal": the error after it is never a measure. */
    WORD_BAD = 1 << 24,      /* Said of options and inputs as often as of results. */
    WORD_DATA = 1 << 25      /* What results are made of. */
};

enum {
    MAX_WORDS = 64,
    EDGE_WORDS = 3,
    WORD_SIZE = 16
};

struct word {
    enum meaning meaning;
    char text[WORD_SIZE]; /* In lower case, and cut to fit. */
    char mark;            /* The last punctuation between it and the word before, or '\0'. */
    bool is_capitals, is_plural;
    bool is_integer, is_zero;
};

/* EDGE_WORDS before and after the items may be read: they have no meaning, and a mark. */
struct words {
    struct word *items;
    int count;
    unsigned meanings; /* Of all of them. */
    struct word storage[MAX_WORDS + 2 * EDGE_WORDS];
};

/* Reads up to MAX_WORDS and returns the rest of the line. Paths and names in code are WORD_OTHER.
 * The mark of "!=" is '#'. */
const char *words_read(struct words *words, const char *line);

static inline bool is(const struct word *word, const char *text)
{
    return strcmp(word->text, text) == 0;
}

static inline bool has_mark(const struct word *word, const char *marks)
{
    return word->mark && strchr(marks, word->mark);
}

/* Whether it has one of the meanings, and only blanks stand before it. */
static inline bool follows_as(const struct word *word, unsigned meanings)
{
    return !word->mark && (word->meaning & meanings);
}

static inline bool comes_after(const struct word *word, unsigned meanings)
{
    return !word->mark && (word[-1].meaning & meanings);
}

/* `list` has a space before and after each word. */
bool is_among(const struct word *word, const char *list);

#endif
