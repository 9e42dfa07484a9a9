/*
 * What every format implements. A reader turns an input into a source: it describes, and judges
 * nothing. The formats' folders build on this one, and readers/reader.h chooses among them.
 *
 * A new format is a `struct reader`, its name in readers/registry.c, and a row in
 * readers/input/signature.c if it can be recognised. docs/developing.md goes through it.
 */
#ifndef READERS_INTERFACE_INTERFACE_H
#define READERS_INTERFACE_INTERFACE_H

#include "compare/rule/policy.h"
#include "readers/input/input.h"

enum {
    MAX_TEXT_COLUMNS = 32
};

struct layout;
struct text_format;

struct text_options {
    bool ignore_case, ignore_line_breaks, decimal_comma, digit_groups;
    bool plain_numbers;                      /* Each is a result, and no second reading is tried. */
    const char *start, *end;                 /* Text in the lines around the results. */
    struct strings keep_lines, ignore_lines; /* Extended regular expressions. */
    unsigned columns[MAX_TEXT_COLUMNS];      /* These become fields; the first on a line is 1. */
    size_t column_count;
};

struct capture_options {
    struct strings element_types; /* Each is GLOB=TYPE. */
    struct strings any_order;
    bool may_be_unused;    /* The lists are shared with other captures. */
    bool accepts_followed; /* An output that was captured with --follow may pass. */
};

/* How to read one file. Everything is borrowed for as long as the source is open. */
struct read_options {
    const struct reader *reader; /* NULL to go by the signature alone. */
    bool overrules_signature;
    bool is_golden;
    const char *type, *layout; /* Either implies the raw reader. */
    struct text_options text;
    struct capture_options capture;
    bool plain_reads; /* Skip a reader's fast paths, which must agree with the plain one. */
    const struct policy *policy; /* Optional. A folder does not open the files that it excludes. */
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
};

/* What the registry lists: a suite's readers, or one format's. */
struct reader_table {
    const struct reader *readers;
    size_t count;
};

struct input_source {
    struct source source;
    struct input file;
    struct input spool; /* For values that the reader must unpack. Closed until it begins one. */
};

/* Like source_new. On success the source owns the file, and `file` is left closed. */
void *input_source_new(size_t size, const struct source_ops *ops, struct input *file);

/* The `finish` and `close` operations for it. */
enum status input_source_finish(struct source *source, struct error *error);
void input_source_close(struct source *source);

/* BAD_DATA if two fields have one name, as the keys "a.b" and "a", "b" would give them. */
enum status source_check_names(const struct source *source, struct error *error);

/* Stands for something that cannot be read. The caller gives it the flaw that says why. */
static inline struct field unreadable_field(const char *name)
{
    return (struct field){name, "unreadable", .shape.count = 1, .type = DTYPE_BYTES};
}

/*
 * The regular files behind the fields that `policy` selects, each once, and the named one first. A
 * pipe has none, and a folder has those in it. The list lives as long as the source.
 */
enum status source_files(struct source *source, const struct policy *policy, struct strings *files,
                         struct error *error);

/* For a source's `list_files`: adds a copy of `path`. It does not matter if it is there already. */
enum status source_add_file(struct source *source, struct strings *files, const char *path,
                            struct error *error);

/*
 * The golden is bad if selected fields of both sides take values from one file, for those could not
 * differ. A file that both readers take for an input, and that was not written after the golden,
 * only gets a note. Naming the very same file or folder twice is the caller's to allow or refuse.
 */
enum status sources_check_apart(struct source *golden, struct source *actual,
                                const struct policy *policy, struct error *error);

#endif
