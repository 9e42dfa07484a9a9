/*
 * Text files as sources. A format (format.h) says what the numbers of a file mean, and opening it
 * takes these steps:
 *
 *   lines.c, pick.c   choose the lines that hold results, by the user's options and the format's
 *   lexer.c           splits them into numbers and words
 *   walker.c          gives each token a slot, and leaves checkpoints from which to read it again
 *   indices.c         finds the row numbers in a table that no format describes
 *   fields.c          makes a field of each slot
 *
 * load.c takes a file through them, and text.c serves the values for the core to judge. Before it
 * does, align.c checks that two texts have one structure, and afterwards readings.c tries the other
 * ways in which they could be read.
 */
#ifndef READERS_TEXT_TEXT_H
#define READERS_TEXT_TEXT_H

#include "compare/compare.h"
#include "readers/text/pick.h"

/* Every token goes to a slot: the header's, the record's, the user's columns, or the words. */
enum {
    WORD_SLOT = 2 * MAX_FORMAT_COLUMNS + MAX_TEXT_COLUMNS,
    SLOT_COUNT,
    MAX_INDICES = 3 /* At the start of a row, as for the cells of a volume. */
};

struct checkpoint {
    struct lexer_mark mark;
    struct text_place next; /* `row` counts the rows begun. */
    uint64_t counts[SLOT_COUNT];
};

/* How a text is laid out. */
struct text_outline {
    /* Equal digests mean that two files need no walk side by side. */
    uint64_t order;               /* Of numbers and words. */
    uint64_t breaks;              /* Where lines begin. */
    uint64_t spelling;            /* Words, empty cells and quoted ones. */
    uint64_t wholes[MAX_INDICES]; /* The integers in each of the first columns. */

    uint64_t row_width;   /* Numbers in the latest row that has any. */
    uint64_t ragged_line; /* From 1: the first with more or fewer than the row before. Or 0. */
    bool has_double_tabs; /* They follow a number, and may be spacing or an empty cell. */

    /* Without these, readings.c need not look for another reading. */
    bool has_commas;       /* Some stand between two tokens with no space, as a decimal one does. */
    bool has_other_gaps;   /* Something else parts two tokens of a line. */
    bool has_leading_zero; /* As in "05" or "-0". */
    bool has_oddities;     /* Hexadecimal digits, numbers that touch, or a mark of digit groups. */
};

/* A bit for each column. The last stands for all from there on. */
struct index_columns {
    uint64_t outside_peak; /* Their whole numbers are no measure of the results' size. */
    uint64_t exact;        /* They number the rows. */
};

struct text_source {
    struct input_source opened;
    const struct text_format *format;
    const struct reader *reader; /* The one that was named, or NULL. */
    struct text_options options;
    struct spelling spelling;
    size_t header_count, record_count;
    uint8_t *column_slots; /* For each column up to the user's last: its slot, or 0. */
    size_t column_limit;
    bool is_golden, is_second_reading;

    struct line_filter filter;
    bool *has_kept;          /* See line_filter_take. */
    struct line_state ended; /* The filter's, at the end of the file. */
    struct picks picks;
    bool takes_answer_only;
    const struct excerpt *excerpt; /* One of the picks, or NULL for the whole file. */

    struct checkpoint *checkpoints;
    size_t checkpoint_count;
    uint64_t interval; /* Tokens between checkpoints. */
    struct checkpoint end;
    struct text_outline outline;
    struct index_columns indices;
};

#define COMMA_ADVICE "; if commas stand inside numbers here, give --decimal-comma or --digit-groups"
#define REPEAT_ADVICE "; repeat counts are not expanded, so write the values out one by one"

/* The same lines of the same file, in another spelling. Close `*copy` first, even on failure. */
enum status text_reopen(const struct text_source *text, struct spelling spelling,
                        struct source **copy, struct error *error);

/* Makes the fields anew, from the lines that are now chosen. */
enum status text_load(struct text_source *text, struct error *error);

/* Adds a field for each slot that has values. */
enum status text_add_fields(struct text_source *text, struct error *error);

/* TROUBLE if one of the expressions to keep has kept no line. */
enum status text_check_kept(const struct text_source *text, struct error *error);

/* Sets `text->indices`. */
enum status text_find_indices(struct text_source *text, struct error *error);

/* BAD_DATA if two texts of one structure number their rows differently. */
enum status text_check_indices(const struct text_source *golden, const struct text_source *actual,
                               struct error *error);

/* The `narrow` operation. */
enum status text_narrow(struct source *source, const struct source *other_source,
                        struct error *error);

/* The `align` operation: explains the first place where two texts differ in structure. */
enum status text_align(struct source *golden, struct source *actual, struct error *error);

/* The `review` operation. */
enum status text_review(struct source *golden, struct source *actual, const struct policy *policy,
                        const struct engine *engine, struct file_result *result,
                        struct error *error);

/* NULL if the source is not text. */
struct text_source *as_text(const struct source *source);

#endif
