/* Settles which lines of a file hold its results, and refuses a file that has none. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "readers/text/walker.h"

/* Goes through the file once, to see how the user's markers and expressions fare. */
static enum status survey(struct text_source *text, struct error *error)
{
    memset(text->has_kept, 0, text->filter.keep_count);
    text->excerpt = NULL;
    if (!text_format_picks(text->format)) {
        TRY(text_measure(text, error));
        text->ended = text->end.mark.lines;
        return STATUS_OK;
    }

    struct walker *walker = walker_new(text);
    if (!walker)
        return NO_MEMORY(error);
    walker->lexer.has_kept = text->has_kept;

    enum status status = picks_find(&text->picks, &walker->lexer, text->format, error);
    text->ended = text->picks.ended;
    walker_free(walker);
    return status;
}

static enum status apply_markers(struct text_source *text, struct error *error)
{
    TRY(survey(text, error));
    /* A golden is often the bare result, already cut out of its log. */
    if (text->is_golden && line_filter_missing(&text->filter, &text->ended) &&
        !text->ended.saw_start) {
        text->filter.start = text->filter.end = NULL;
        TRY(survey(text, error));
    }

    const char *marker = line_filter_missing(&text->filter, &text->ended);
    if (marker)
        return FAULT(error, CAUSE_MISSING, "%s: the marker \"%s\" was never found%s",
                     text->opened.file.path, marker,
                     text->ended.saw_start ? " after the start marker" : "");
    return STATUS_OK;
}

enum status text_check_kept(const struct text_source *text, struct error *error)
{
    for (size_t i = 0; i < text->filter.keep_count; i++)
        if (!text->has_kept[i])
            return TROUBLE(error, "keep_lines \"%.200s\" matches no line of results in %s",
                           text->options.keep_lines.items[i], text->opened.file.path);
    return STATUS_OK;
}

static enum status pick_results(struct text_source *text, struct error *error)
{
    enum status status =
        picks_choose(&text->picks, text->opened.file.path, text->format, &text->excerpt, error);

    if (status != STATUS_OK && text->reader && text->reader->missing_hint)
        append(error->message, MESSAGE_SIZE, "; %s", text->reader->missing_hint);
    if (text->takes_answer_only)
        text->excerpt = &text->picks.findings[PICK_ANSWER].excerpt;
    return status == STATUS_OK ? text_measure(text, error) : status;
}

/* Two files of titles or error messages can be equal, and show nothing about a benchmark. */
static enum status check_has_results(const struct text_source *text, struct error *error)
{
    const char *path = text->opened.file.path;
    const uint64_t *counts = text->end.counts + text->header_count;
    uint64_t values = 0;

    if (text->end.next.row == 0)
        return FAULT(error, CAUSE_MISSING, "%s: %s", path,
                     line_filter_is_active(&text->filter) ? "no line holds a result"
                                                          : "the file is empty but for spacing");
    for (size_t i = 0; i < text->record_count + text->options.column_count; i++)
        if (i >= text->record_count || text->format->record[i].role == TEXT_DATA)
            values += counts[i];
    if (values == 0 && !text->format->may_lack_values && !text->format->shape[0])
        return BAD_DATA(error, "%s: expected this benchmark's results, found none of its values",
                        path);
    return STATUS_OK;
}

static enum status check_sorted(struct text_source *text, struct error *error)
{
    struct view view = {&text->opened.source, &text->opened.source.fields[0]};
    struct decimal numbers[256];
    struct cursor cursor = {0};
    enum status status = STATUS_OK;
    uint64_t total = view.field->shape.count;
    double previous = -INFINITY;

    for (uint64_t first = 0; first < total && status == STATUS_OK; first += COUNT_OF(numbers)) {
        size_t count = min_u64(COUNT_OF(numbers), total - first);

        status = view_read_range(view, first, count, numbers, &cursor, error);
        for (size_t i = 0; i < count && status == STATUS_OK; i++) {
            if (numbers[i].value < previous)
                status = BAD_DATA(error, "%s: its values are not sorted; %s",
                                  text->opened.file.path, text->format->if_unsorted);
            previous = numbers[i].value;
        }
    }
    cursor_release(&cursor);
    return status;
}

enum status text_load(struct text_source *text, struct error *error)
{
    text->opened.source.field_count = 0;
    TRY(apply_markers(text, error));
    if (text->is_golden)
        TRY(text_check_kept(text, error));
    if (text_format_picks(text->format))
        TRY(pick_results(text, error));
    TRY(check_has_results(text, error));
    if (text->options.column_count && text->outline.has_double_tabs && text->outline.ragged_line)
        return BAD_DATA(error,
                        "%s: line %" PRIu64 " has more or fewer numbers than the one before, "
                        "and some tabs may stand for empty cells; for bounds by column, part the "
                        "cells with commas",
                        text->opened.file.path, text->outline.ragged_line);
    TRY(text_find_indices(text, error));
    TRY(text_add_fields(text, error));
    return text->is_golden && text->format->if_unsorted ? check_sorted(text, error) : STATUS_OK;
}

/*
 * A log may hold more than the other file ever did: something beside its markers, or more than the
 * program's answer. That is dropped, unless the other file is a log of a run, which must have it.
 */
enum status text_narrow(struct source *source, const struct source *other_source,
                        struct error *error)
{
    struct text_source *text = as_text(source);
    const struct text_source *other = as_text(other_source);
    uint64_t rows = text->end.next.row;

    if (text->ended.marker_rows && rows > text->ended.marker_rows &&
        (!other || (!other->filter.start && !other->filter.end && rows > other->end.next.row))) {
        text->filter.takes_marker_lines = false;
        if (text_load(text, error) != STATUS_OK) { /* They were needed after all. */
            text->filter.takes_marker_lines = true;
            TRY(text_load(text, error));
        }
    }
    if (other && text->excerpt == &text->picks.findings[PICK_WIDER].excerpt &&
        text->format == other->format && (!other->excerpt || other->is_golden) &&
        other->end.next.row == text->picks.findings[PICK_ANSWER].rows) {
        text->takes_answer_only = true;
        TRY(text_load(text, error));
    }
    return STATUS_OK;
}
