#include "readers/text/pick.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct search {
    const struct text_format *format;
    struct picks *picks;
    struct lexer_mark latest[PICKING_COUNT][MAX_LAST_LINES]; /* A ring for each way. */
    struct lexer *lexer;
};

static bool is_given(const struct text_picking *picking)
{
    return picking->start || picking->lines;
}

bool text_format_picks(const struct text_format *format)
{
    return is_given(&format->pick[PICK_ANSWER]);
}

static bool holds_only_numbers(const char *line, const struct spelling *spelling)
{
    for (const char *at = line; *at;) {
        size_t length = strspn(at, SEPARATORS) + invisible_length(at);

        if (!length && !(length = number_scan(at, spelling, &(struct decimal){0})))
            return false;
        at += length;
    }
    return true;
}

static bool fits_pattern(const struct pick_finding *finding, char *line)
{
    return finding->excerpt.expression && excerpt_matches(&finding->excerpt, line);
}

static bool looks_like_result(const struct search *search, char *line)
{
    if (holds_only_numbers(line, &search->lexer->spelling))
        return true;
    for (size_t way = 0; way < PICKING_COUNT; way++)
        if (fits_pattern(&search->picks->findings[way], line))
            return true;
    return false;
}

static void offer_line(struct search *search, size_t way, const struct lexer_mark *mark, char *line)
{
    const struct text_picking *picking = &search->format->pick[way];
    struct pick_finding *finding = &search->picks->findings[way];
    struct lexer_mark *latest = search->latest[way];

    if (picking->start && strstr(line, picking->start)) {
        finding->saw_start = true;
        finding->saw_end = false;
    } else if (finding->saw_end || (picking->start && !finding->saw_start)) {
        return;
    } else if (picking->end && strstr(line, picking->end)) {
        finding->saw_end = true;
    } else if (!picking->lines || fits_pattern(finding, line)) {
        if (finding->rows == 0)
            finding->excerpt.first = *mark;
        latest[finding->rows++ % MAX_LAST_LINES] = *mark;
        if (picking->last && finding->rows > picking->last)
            finding->excerpt.first = latest[(finding->rows - picking->last) % MAX_LAST_LINES];
        finding->excerpt.last_line = mark->line;
    }
}

static enum status search_lines(struct search *search, struct error *error)
{
    struct picks *picks = search->picks;
    struct line line;

    for (;;) {
        TRY(lexer_next_line(search->lexer, &line, error));
        if (!line.text)
            return STATUS_OK;
        if (!line.text[strspn(line.text, SEPARATORS)])
            continue;
        if (!picks->first_other_line && !looks_like_result(search, line.text))
            picks->first_other_line = line.mark.line + 1;
        for (size_t way = 0; way < PICKING_COUNT; way++)
            if (is_given(&search->format->pick[way]))
                offer_line(search, way, &line.mark, line.text);
    }
}

enum status picks_find(struct picks *picks, struct lexer *lexer, const struct text_format *format,
                       struct error *error)
{
    struct search search = {format, picks, .lexer = lexer};

    picks_free(picks);
    for (size_t way = 0; way < PICKING_COUNT; way++) {
        struct pick_finding *finding = &picks->findings[way];

        if (!format->pick[way].lines)
            continue;
        TRY(expression_compile(&finding->expression, format->pick[way].lines, true, error));
        finding->excerpt.expression = &finding->expression;
    }
    TRY(search_lines(&search, error));
    picks->ended = lexer->mark.lines;
    for (size_t way = 0; way < PICKING_COUNT; way++) {
        const struct text_picking *picking = &format->pick[way];
        struct pick_finding *finding = &picks->findings[way];

        if (picking->last)
            finding->rows = min_u64(finding->rows, picking->last);
        if (picking->end && !finding->saw_end)
            finding->rows = 0;
    }
    return STATUS_OK;
}

void picks_free(struct picks *picks)
{
    for (size_t way = 0; way < PICKING_COUNT; way++)
        if (picks->findings[way].excerpt.expression)
            expression_free(&picks->findings[way].expression);
    memset(picks, 0, sizeof *picks);
}

static enum status explain_absence(const struct picks *picks, const char *path,
                                   const struct text_picking *picking, struct error *error)
{
    const struct pick_finding *finding = &picks->findings[PICK_ANSWER];

    error_set(error, CAUSE_MISSING, "%s: the results are missing: ", path);
    if (picking->start && !finding->saw_start)
        append(error->message, MESSAGE_SIZE, "no line holds \"%s\"", picking->start);
    else if (picking->end && !finding->saw_end)
        append(error->message, MESSAGE_SIZE, "\"%s\" does not follow them", picking->end);
    else if (picking->start)
        append(error->message, MESSAGE_SIZE, "none follows \"%s\"", picking->start);
    else
        append(error->message, MESSAGE_SIZE, "no line matches \"%s\"", picking->lines);
    if (picks->first_other_line && !picks->ended.voices.simulator)
        append(error->message, MESSAGE_SIZE,
               ", and the file is no bare result, since line %" PRIu64 " holds other text",
               picks->first_other_line);
    return STATUS_BAD_DATA;
}

enum status picks_choose(const struct picks *picks, const char *path,
                         const struct text_format *format, const struct excerpt **excerpt,
                         struct error *error)
{
    const struct text_picking *picking = &format->pick[PICK_ANSWER];
    const struct pick_finding *answer = &picks->findings[PICK_ANSWER];
    const struct pick_finding *wider = &picks->findings[PICK_WIDER];
    const struct pick_finding *other = &picks->findings[PICK_OTHER];
    bool is_bare = !picks->first_other_line && !picks->ended.voices.simulator;

    *excerpt = NULL;
    /* Where the answer carries a label, numbers alone are not the answer. */
    if (is_bare && (picking->start || picking->last || answer->rows))
        return STATUS_OK;
    if (answer->rows && picking->only_from_simulator && !picks->ended.voices.simulator)
        return STATUS_OK;
    if (answer->rows)
        *excerpt = wider->rows > answer->rows ? &wider->excerpt : &answer->excerpt;
    else if (other->rows && !answer->saw_start)
        *excerpt = &other->excerpt;
    return *excerpt ? STATUS_OK : explain_absence(picks, path, picking, error);
}
