/* Describes a text file: some header numbers, then records that repeat to the end. */
#ifndef READERS_TEXT_FORMAT_H
#define READERS_TEXT_FORMAT_H

#include "readers/interface/interface.h"

enum {
    MAX_FORMAT_COLUMNS = 6,
    MAX_LAST_LINES = 2
};

enum text_role {
    TEXT_DATA,   /* Tolerances apply. */
    TEXT_EXACT,  /* An index or an identifier. */
    TEXT_COUNT,  /* A size in the header. */
    TEXT_TIMING, /* It varies from run to run, and is not compared. */
};

struct text_column {
    const char *name;
    enum text_role role;
    const struct rule *rule; /* NULL for the reader's. */
};

/* Where a number stands, each counted from 0. Lines without a token do not count. */
struct text_place {
    uint64_t number; /* In the file. */
    uint64_t row;
    uint64_t column;      /* Among the numbers on its line. */
    uint64_t empty_cells; /* Before it on its line, between commas or semicolons. */
    char lead;            /* The last byte of the latest word on its line, such as '='; or 0. */
    bool is_whole;        /* It is printed without a fraction. */
};

/* Which lines of a log hold results. Set `start`, `lines` or both. */
struct text_picking {
    const char *start, *end;  /* Text in the lines around them. `end` is optional. */
    const char *lines;        /* An extended regular expression, in any letter case. */
    unsigned last;            /* If not 0, only the last so many count. */
    bool only_from_simulator; /* Any other file that has such a line is judged whole. */
};

enum picking_way {
    PICK_ANSWER,
    PICK_WIDER, /* The answer and more. Used unless the other side has the answer alone. */
    PICK_OTHER, /* What another version of the program prints in place of the answer. */
    PICKING_COUNT
};

struct text_format {
    struct text_column header[MAX_FORMAT_COLUMNS];
    struct text_column record[MAX_FORMAT_COLUMNS];
    /*
     * How many records there are, as one or two header names or constants; the second may be "*"
     * for whatever fits. Empty for any number.
     */
    const char *shape[2];
    const char *axes[2];
    /* Optional. The record column of a number after the header, where they do not take turns. */
    size_t (*column_of)(const struct text_place *place);
    bool has_words; /* Words and punctuation are part of the result, and must match exactly. */
    bool may_lack_values;    /* Words alone are a result. */
    bool is_unknown;         /* Nothing says which numbers are indices, so the file must show it. */
    bool is_hexadecimal;     /* Everything is a word, since "1e3" and "1d3" are not equal. */
    const char *if_unsorted; /* Optional. The golden must ascend, and this says why one may not. */
    struct text_picking pick[PICKING_COUNT]; /* For results on standard output. */
};

bool text_format_picks(const struct text_format *format);

enum status text_open(struct input *file, const struct text_format *format,
                      const struct read_options *options, struct source **source,
                      struct error *error);

#endif
