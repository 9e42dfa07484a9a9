/* A reader turns a file into a source. It describes, and judges nothing. */
#ifndef READERS_READER_H
#define READERS_READER_H

#include "compare/rule/policy.h"
#include "readers/input/input.h"

enum {
    MAX_TEXT_COLUMNS = 32
};

struct layout;
struct text_format;

struct text_options {
    bool ignore_case, ignore_line_breaks, decimal_comma;
    const char *start, *end;                 /* Text in the lines around the results. */
    struct strings keep_lines, ignore_lines; /* Extended regular expressions. */
    unsigned columns[MAX_TEXT_COLUMNS];      /* These become fields; the first on a line is 1. */
    size_t column_count;
};

/* How to read one file. Everything is borrowed for as long as the source is open. */
struct read_options {
    const struct reader *reader; /* NULL to go by the signature alone. */
    bool overrules_signature;
    bool is_golden;
    const char *type, *layout; /* Either implies the raw reader. */
    struct text_options text;
};

/* Set one of `describe`, `text` and `open`. */
struct reader {
    const char *name;
    const char *summary;
    const char *note;         /* What every report should say, or NULL. */
    const char *missing_hint; /* What makes the program write its result, or NULL. */
    struct rule rule;         /* The default for its data fields. */
    bool shares_peak;         /* One peak covers all of its data fields. */

    void (*describe)(struct layout *file); /* A binary file: see layout.h. */
    const struct text_format *text;        /* A text file: see text/format.h. */

    /* Any other format. Sets `*source` as soon as there is one to close, even if it then fails. */
    enum status (*open)(struct input *file, const struct read_options *options,
                        struct source **source, struct error *error);
    bool (*has_signature)(const struct input *file); /* Optional. */
};

/* A suite's readers, where each is only a few lines. */
struct reader_table {
    const struct reader *readers;
    size_t count;
};

struct input_source {
    struct source source;
    struct input file;
};

/* Like source_new. On success the source owns the file, and `file` is left closed. */
void *input_source_new(size_t size, const struct source_ops *ops, struct input *file);

/* The `finish` and `close` operations for it. */
enum status input_source_finish(struct source *source, struct error *error);
void input_source_close(struct source *source);

/* `*source` is NULL unless this succeeds. */
enum status reader_open(const char *path, const struct read_options *options,
                        struct source **source, struct error *error);

/* The built-in readers; NULL after the last. */
const struct reader *reader_at(size_t position);

/* By name, in any letter case. NULL if there is none. */
const struct reader *reader_find(const char *name);

/* NULL if the file has no signature. */
const struct reader *reader_by_signature(const struct input *file);

/* Gives a benchmark's default tolerance to the data fields that have none. */
void reader_give_rule(const struct reader *reader, struct source *source);

#endif
