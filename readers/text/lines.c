#include "readers/text/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum status line_filter_init(struct line_filter *filter, const struct text_options *options,
                             struct error *error)
{
    size_t keep_count = options->keep_lines.count, count = keep_count + options->ignore_lines.count;

    *filter = (struct line_filter){.start = options->start,
                                   .end = options->end,
                                   .expressions = calloc(count + 1, sizeof(struct expression)),
                                   .keep_count = keep_count,
                                   .ignore_case = options->ignore_case};
    if (!filter->expressions)
        return NO_MEMORY(error);
    if ((filter->start && !*filter->start) || (filter->end && !*filter->end))
        return TROUBLE(error, "a start or end marker cannot be empty");
    for (size_t i = 0; i < count; i++) {
        const char *text = i < keep_count ? options->keep_lines.items[i]
                                          : options->ignore_lines.items[i - keep_count];

        TRY(expression_compile(&filter->expressions[i], text, options->ignore_case, error));
        filter->expression_count++;
    }
    return STATUS_OK;
}

void line_filter_free(struct line_filter *filter)
{
    for (size_t i = 0; i < filter->expression_count; i++)
        expression_free(&filter->expressions[i]);
    free(filter->expressions);
}

static bool is_ignored(const struct line_filter *filter, const char *line)
{
    for (size_t i = filter->keep_count; i < filter->expression_count; i++)
        if (expression_matches(&filter->expressions[i], line))
            return true;
    return false;
}

static bool is_kept(const struct line_filter *filter, const char *line, bool *has_kept)
{
    bool kept = filter->keep_count == 0;

    for (size_t i = 0; i < filter->keep_count; i++) {
        if ((!kept || (has_kept && !has_kept[i])) &&
            expression_matches(&filter->expressions[i], line)) {
            kept = true;
            if (has_kept)
                has_kept[i] = true;
        }
    }
    return kept;
}

static const char *find_marker(const struct line_filter *filter, const char *line,
                               const char *marker)
{
    return !marker ? NULL : filter->ignore_case ? strcasestr(line, marker) : strstr(line, marker);
}

static bool holds(int (*is_wanted)(int), const char *line, struct line_part part)
{
    while (part.begin < part.end && !is_wanted((unsigned char)line[part.begin]))
        part.begin++;
    return part.begin < part.end;
}

/* A simulator's line is a result only for a user who asks for it, as by a statistic's name. */
static bool wants_simulator_line(const struct line_filter *filter, const struct line_state *state,
                                 const char *line)
{
    if (filter->hides_simulator)
        return false;
    return filter->keep_count ? holds(isalpha, line, (struct line_part){0, strlen(line)})
                              : !filter->start || state->section_is_simulators;
}

static struct line_part take_beside_marker(const struct line_filter *filter,
                                           struct line_state *state, const char *line,
                                           struct line_part part, bool *has_kept)
{
    const char *rest = line + part.begin;

    part.begin += filter->skips_labels ? strcspn(rest, "+-.0123456789") : strspn(rest, ":= \t");
    if (!filter->takes_marker_lines || !holds(isalnum, line, part) || is_ignored(filter, line))
        return (struct line_part){0};
    is_kept(filter, line, has_kept); /* It is taken either way. */
    state->marker_rows++;
    return part;
}

struct line_part line_filter_take(const struct line_filter *filter, struct line_state *state,
                                  char *line, bool *has_kept)
{
    bool seeks_results =
        filter->start || filter->end || filter->keep_count || filter->hides_simulator;
    struct line_part part = {0, seeks_results ? voices_split(&state->voices, line).program_length
                                              : strlen(line)};
    const char *marker;

    if (state->saw_end || (filter->start && !state->saw_start)) {
        marker = find_marker(filter, line, filter->start);
        if (!marker)
            return (struct line_part){0};
        state->saw_start = true;
        state->saw_end = false;
        part.begin = (size_t)(marker - line) + strlen(filter->start);
        state->section_is_simulators = part.begin > part.end;
        return take_beside_marker(filter, state, line, part, has_kept);
    }
    if ((marker = find_marker(filter, line, filter->end))) {
        state->saw_end = true;
        part.end = min_u64(part.end, (size_t)(marker - line));
        return take_beside_marker(filter, state, line, part, has_kept);
    }
    if (line[part.end] && (!part.end || !filter->keep_count) &&
        wants_simulator_line(filter, state, line))
        part.end = strlen(line);
    line[part.end] = '\0';
    if (!line[strspn(line, " \t")] || is_ignored(filter, line) || !is_kept(filter, line, has_kept))
        return (struct line_part){0};
    return part;
}

const char *line_filter_missing(const struct line_filter *filter, const struct line_state *state)
{
    if (filter->start && !state->saw_start)
        return filter->start;
    return state->saw_end ? NULL : filter->end;
}
