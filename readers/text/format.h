/* Describes a text file: some header numbers, then records that repeat to the end. */
#ifndef READERS_TEXT_FORMAT_H
#define READERS_TEXT_FORMAT_H

#include "readers/reader.h"

enum {
    MAX_FORMAT_COLUMNS = 6
};

enum text_role {
    TEXT_DATA,  /* Tolerances apply. */
    TEXT_EXACT, /* An index or an identifier. */
    TEXT_COUNT, /* A size in the header. */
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
    uint64_t column; /* Among the numbers on its line. */
};

struct text_format {
    struct text_column header[MAX_FORMAT_COLUMNS];
    struct text_column record[MAX_FORMAT_COLUMNS];
    /* How many records there are, as one or two header names or constants. Empty for any number. */
    const char *shape[2];
    const char *axes[2];
    /* Optional. The record column of a number after the header, where they do not take turns. */
    size_t (*column_of)(const struct text_place *place);
    bool has_words; /* Words and punctuation are part of the result, and must match exactly. */
};

enum status text_open(struct file *file, const struct text_format *format,
                      const struct read_options *options, struct source **source,
                      struct error *error);

#endif
