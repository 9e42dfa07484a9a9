/*
 * A text file's fields are measured in one pass, which leaves checkpoints behind. Reads start from
 * the nearest one, so text can be read in any order, on many threads, in bounded memory.
 */
#ifndef READERS_TEXT_WALKER_H
#define READERS_TEXT_WALKER_H

#include "readers/text/text.h"

/* One thread's position in a text source. */
struct walker {
    const struct text_source *text;
    struct text_place next;
    uint64_t counts[SLOT_COUNT];
    struct token token;
    size_t slot;  /* The token's. */
    unsigned bit; /* Its column, as a bit of struct index_columns. */
    struct lexer lexer;
};

/* A range of one slot's numbers, and where to put them. */
struct slot_range {
    uint64_t first, count;
    struct decimal *numbers;
};

/* Starts at the top. NULL if memory runs out. */
struct walker *walker_new(const struct text_source *text);
void walker_free(void *walker);

enum status walker_next(struct walker *walker, struct error *error);
void walker_resume(struct walker *walker, const struct checkpoint *checkpoint);

/* Makes the slot's token number `index` the current one. */
enum status walker_find(struct walker *walker, size_t slot, uint64_t index, struct error *error);

/* Fills all the ranges in one pass. */
enum status walker_read(struct walker *walker, const struct slot_range ranges[WORD_SLOT],
                        struct error *error);

/* Makes the one pass: sets the text's checkpoints, end and outline. */
enum status text_measure(struct text_source *text, struct error *error);

#endif
