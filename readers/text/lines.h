/* Decides which lines of a file hold results. */
#ifndef READERS_TEXT_LINES_H
#define READERS_TEXT_LINES_H

#include <regex.h>

#include "readers/interface/interface.h"

/* Markers and patterns see this much of a line. */
enum {
    LINE_HEAD_BYTES = 4096
};

struct line_filter {
    const char *start, *end; /* The lines between those that contain these; either may be NULL. */
    regex_t *patterns;       /* The ones to keep, then the ones to ignore. */
    size_t keep_count, pattern_count;
};

/* Zero-initialise at the top of the file. */
struct line_state {
    bool saw_start, saw_end; /* Of the latest section. */
};

/* regcomp for a user's extended expression, with a limit on its size. */
enum status line_pattern_compile(regex_t *compiled, const char *pattern, int flags,
                                 struct error *error);
enum status line_pattern_check(const char *pattern, struct error *error);

enum status line_filter_init(struct line_filter *filter, const struct text_options *options,
                             struct error *error);
void line_filter_free(struct line_filter *filter);

static inline bool line_filter_is_active(const struct line_filter *filter)
{
    return filter->start || filter->end || filter->pattern_count;
}

/* `line` has no line end. */
bool line_filter_takes(const struct line_filter *filter, struct line_state *state,
                       const char *line);

/* The marker that a file which ended in this state lacks, or NULL. */
const char *line_filter_missing(const struct line_filter *filter, const struct line_state *state);

#endif
