/* Finds a program's results among the other lines of its log. */
#ifndef READERS_TEXT_PICK_H
#define READERS_TEXT_PICK_H

#include "readers/text/format.h"
#include "readers/text/lexer.h"

/* What one way of picking finds. */
struct pick_finding {
    struct excerpt excerpt;
    uint64_t rows; /* 0 if it found nothing, or lacks a marker. */
    bool saw_start, saw_end;
    struct expression expression;
};

/* Zero-initialise, and end with picks_free. */
struct picks {
    struct pick_finding findings[PICKING_COUNT];
    uint64_t first_other_line; /* From 1: the first that is no result. */
    struct line_state ended;   /* Of the user's filter, which is applied first. */
};

/* Reads the whole file once, from a lexer that stands at its top. */
enum status picks_find(struct picks *picks, struct lexer *lexer, const struct text_format *format,
                       struct error *error);
void picks_free(struct picks *picks);

/* The most that can be compared: `*excerpt` is NULL for the whole file. BAD_DATA if nothing. */
enum status picks_choose(const struct picks *picks, const char *path,
                         const struct text_format *format, const struct excerpt **excerpt,
                         struct error *error);

#endif
