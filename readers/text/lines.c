#include "readers/text/lines.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PATTERN_SIZE = 4096
};

/* regcomp writes out every counted repetition, so "(a{999}){999}" would take gigabytes. */
static uint64_t expanded_size(const char *pattern)
{
    uint64_t size = 0, factor = 1;

    for (const char *at = pattern; *at && size * factor <= MAX_PATTERN_SIZE; at++) {
        size++;
        if (*at == '{') {
            char *end;
            uint64_t most = strtoul(at + 1, &end, 10);

            most = max_u64(most, *end == ',' ? strtoul(end + 1, NULL, 10) : 0);
            /* One repeated symbol adds to the size; a repeated group or repetition multiplies it.
             */
            if (at > pattern && strchr(")}*+?", at[-1]))
                factor *= min_u64(most, MAX_PATTERN_SIZE) + 1;
            else
                size += min_u64(most, MAX_PATTERN_SIZE);
        } else if (*at == '+' && at > pattern && strchr(")}*+?", at[-1])) {
            factor *= 2;
        }
    }
    return size * factor;
}

enum status line_pattern_compile(regex_t *compiled, const char *pattern, int flags,
                                 struct error *error)
{
    char reason[200] = "with its repetitions written out it is over the limit of 4096 symbols";

    if (expanded_size(pattern) <= MAX_PATTERN_SIZE) {
        int problem = regcomp(compiled, pattern, REG_EXTENDED | flags);

        if (!problem)
            return STATUS_OK;
        regerror(problem, compiled, reason, sizeof reason);
    }
    return TROUBLE(error, "bad regular expression \"%.200s\": %s", pattern, reason);
}

enum status line_pattern_check(const char *pattern, struct error *error)
{
    regex_t compiled;

    TRY(line_pattern_compile(&compiled, pattern, REG_NOSUB, error));
    regfree(&compiled);
    return STATUS_OK;
}

enum status line_filter_init(struct line_filter *filter, const struct text_options *options,
                             struct error *error)
{
    size_t keep_count = options->keep_lines.count, count = keep_count + options->ignore_lines.count;

    *filter = (struct line_filter){options->start, options->end, calloc(count + 1, sizeof(regex_t)),
                                   .keep_count = keep_count};
    if (!filter->patterns)
        return NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const char *pattern = i < keep_count ? options->keep_lines.items[i]
                                             : options->ignore_lines.items[i - keep_count];

        TRY(line_pattern_compile(&filter->patterns[i], pattern,
                                 REG_NOSUB | (options->ignore_case ? REG_ICASE : 0), error));
        filter->pattern_count++;
    }
    return STATUS_OK;
}

void line_filter_free(struct line_filter *filter)
{
    for (size_t i = 0; i < filter->pattern_count; i++)
        regfree(&filter->patterns[i]);
    free(filter->patterns);
}

static bool any_matches(const struct line_filter *filter, size_t first, size_t end,
                        const char *line)
{
    for (size_t i = first; i < end; i++)
        if (regexec(&filter->patterns[i], line, 0, NULL, 0) == 0)
            return true;
    return false;
}

bool line_filter_takes(const struct line_filter *filter, struct line_state *state, const char *line)
{
    if (state->saw_end || (filter->start && !state->saw_start)) {
        if (filter->start && strstr(line, filter->start))
            *state = (struct line_state){.saw_start = true};
        return false;
    }
    if (filter->end && strstr(line, filter->end)) {
        state->saw_end = true;
        return false;
    }
    return (!filter->keep_count || any_matches(filter, 0, filter->keep_count, line)) &&
           !any_matches(filter, filter->keep_count, filter->pattern_count, line);
}

const char *line_filter_missing(const struct line_filter *filter, const struct line_state *state)
{
    if (filter->start && !state->saw_start)
        return filter->start;
    return state->saw_end ? NULL : filter->end;
}
