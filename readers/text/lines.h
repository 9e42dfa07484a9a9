/* Decides which lines of a file, or parts of them, hold results: by the user's options. */
#ifndef READERS_TEXT_LINES_H
#define READERS_TEXT_LINES_H

#include "readers/interface/interface.h"
#include "readers/log/expression.h"
#include "readers/log/voices.h"

struct line_filter {
    const char *start, *end; /* The lines between those that contain these; either may be NULL. */
    struct expression *expressions; /* The ones to keep, then the ones to ignore. */
    size_t keep_count, expression_count;
    bool ignore_case;
    bool hides_simulator;    /* No option brings a simulator's lines back. */
    bool takes_marker_lines; /* What follows `start`, or precedes `end`, on its line is a result. */
    bool skips_labels;       /* There, the result begins at the first number. */
};

/* Zero-initialise at the top of the file. */
struct line_state {
    struct voices voices;
    bool saw_start, saw_end;    /* Of the latest section. */
    bool section_is_simulators; /* Its start marker is in one of the simulator's lines. */
    uint32_t marker_rows;       /* How many lines with a marker have given results. */
};

/* Some of a line's bytes. Empty if the line is left out. */
struct line_part {
    size_t begin, end;
};

enum status line_filter_init(struct line_filter *filter, const struct text_options *options,
                             struct error *error);
void line_filter_free(struct line_filter *filter);

static inline bool line_filter_is_active(const struct line_filter *filter)
{
    return filter->start || filter->end || filter->expression_count || filter->hides_simulator;
}

/*
 * `line` is whole, without its line end. `has_kept` is NULL, or has a flag for each expression to
 * keep, which is set once that expression has kept a line.
 */
struct line_part line_filter_take(const struct line_filter *filter, struct line_state *state,
                                  char *line, bool *has_kept);

/* The marker that a file which ended in this state lacks, or NULL. */
const char *line_filter_missing(const struct line_filter *filter, const struct line_state *state);

#endif
