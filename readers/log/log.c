#include "readers/log/log.h"

#include <stdlib.h>
#include <string.h>

#include "readers/log/evidence.h"
#include "readers/log/expression.h"
#include "readers/log/log_lines.h"
#include "readers/log/notices.h"
#include "readers/log/self_check.h"

enum {
    HEAD_BYTES = 1 << 20 /* A program may print much before its simulator does. */
};

struct expressions {
    struct expression *items;
    size_t count;
};

struct reading {
    struct expressions success, failures, not_failures;
    struct evidence evidence;
    struct voices voices;
    bool is_other_stream;
    bool doubts_success; /* The line cannot be tied to the last of several runs. */
    bool saw_text;
};

static enum status compile_all(struct strings texts, struct expressions *all, struct error *error)
{
    all->items = calloc(texts.count + 1, sizeof *all->items);
    if (!all->items)
        return NO_MEMORY(error);
    for (size_t i = 0; i < texts.count; i++) {
        TRY(expression_compile(&all->items[i], texts.items[i], false, error));
        all->count++;
        if (expression_matches(&all->items[i], ""))
            return TROUBLE(error,
                           "\"%.200s\" matches an empty line, so it shows nothing about a run",
                           texts.items[i]);
    }
    return STATUS_OK;
}

static void free_all(struct expressions *all)
{
    for (size_t i = 0; i < all->count; i++)
        expression_free(&all->items[i]);
    free(all->items);
}

static bool any_matches(const struct expressions *all, const char *line)
{
    for (size_t i = 0; i < all->count; i++)
        if (expression_matches(&all->items[i], line))
            return true;
    return false;
}

static void add_success(struct reading *reading)
{
    reading->evidence.run.saw_success |= !reading->doubts_success;
}

static void apply_expressions(struct reading *reading, const char *text)
{
    struct evidence *evidence = &reading->evidence;

    if (!evidence->run.saw_success && any_matches(&reading->success, text))
        add_success(reading);
    if (!evidence->findings[TROUBLE_SELF_CHECK].is_found && any_matches(&reading->failures, text))
        evidence_add_trouble(evidence, TROUBLE_SELF_CHECK, text);
}

static void read_other_voices(struct reading *reading, const char *text, bool is_programs)
{
    enum notice notice = notice_read(text);
    enum self_check check = is_programs ? self_check_read(text) : SELF_CHECK_SILENT;

    if (notice == NOTICE_REMARK)
        return;
    if (notice == NOTICE_NONE && check != SELF_CHECK_FAILED) {
        if (check == SELF_CHECK_PASSED && reading->success.count == 0)
            add_success(reading);
    } else if (!any_matches(&reading->not_failures, text)) {
        evidence_add_trouble(&reading->evidence,
                             notice == NOTICE_KILLED    ? TROUBLE_KILLED
                             : notice == NOTICE_CRASHED ? TROUBLE_CRASH
                                                        : TROUBLE_SELF_CHECK,
                             text);
    }
}

static void read_message(struct reading *reading, const struct split_line *split, bool is_ended)
{
    struct evidence *evidence = &reading->evidence;
    /* Where the log is the program's own file, the banner in another stream is of the same run. */
    bool keeps_success =
        reading->is_other_stream && !evidence->run.simulator && evidence->run.saw_success;

    evidence_add_message(evidence, reading->voices.simulator, split, is_ended);
    evidence->run.saw_success |= keeps_success;
}

static void read_line(struct reading *reading, const struct log_line *line)
{
    char *text = line->text;
    struct split_line split = voices_split(&reading->voices, text);

    reading->saw_text = reading->saw_text || text[strspn(text, " \t")];
    apply_expressions(reading, text);
    if (split.program_length && split.message) {
        char first = text[split.program_length];

        text[split.program_length] = '\0';
        apply_expressions(reading, text);
        read_other_voices(reading, text, true);
        text[split.program_length] = first;
    } else if (split.program_length ||
               (!split.message && reading->voices.section == SIGN_OPTIONS)) {
        read_other_voices(reading, text, split.program_length > 0);
    }
    if (split.message)
        read_message(reading, &split, line->is_ended);
}

static enum status read_lines(struct reading *reading, struct log_lines *lines, struct error *error)
{
    struct log_line line;

    for (;;) {
        TRY(log_lines_next(lines, &line, error));
        if (!line.text)
            return STATUS_OK;
        if (line.is_piece && reading->success.count + reading->failures.count > 0)
            return TROUBLE(error,
                           "%s: a line is longer than %d MiB, the most that an expression "
                           "can be matched against",
                           lines->input.path, MAX_LOG_LINE_BYTES >> 20);
        read_line(reading, &line);
    }
}

static enum status read_stream(struct reading *reading, const char *path, const char *heading,
                               struct log_summary *summary, struct error *error)
{
    struct log_lines lines;

    TRY(log_lines_open(&lines, path, error));
    reading->voices = (struct voices){reading->voices.simulator};

    enum status status = read_lines(reading, &lines, error);
    if (status == STATUS_OK)
        status = log_lines_add_tail(&lines, heading, summary->tail, sizeof summary->tail, error);
    log_lines_close(&lines);
    return status;
}

static bool is_repeated(const struct log_request *request, size_t stream)
{
    const char *path = request->streams.items[stream];

    for (size_t i = 0; i < stream; i++)
        if (strcmp(request->streams.items[i], path) == 0)
            return true;
    return strcmp(request->path, path) == 0;
}

static enum status read_streams(struct reading *reading, const struct log_request *request,
                                struct log_summary *summary, struct error *error)
{
    const char *success = request->success;

    TRY(compile_all((struct strings){&success, success != NULL}, &reading->success, error));
    TRY(compile_all(request->failures, &reading->failures, error));
    TRY(compile_all(request->not_failures, &reading->not_failures, error));
    TRY(read_stream(reading, request->path, "", summary, error));
    if (!reading->saw_text)
        evidence_add_trouble(&reading->evidence, TROUBLE_EMPTY, NULL);
    reading->is_other_stream = true;
    reading->doubts_success = reading->evidence.earlier_runs > 0;
    for (size_t i = 0; i < request->streams.count; i++) {
        const char *path = request->streams.items[i];
        char heading[LOG_QUOTE_SIZE] = "";

        append(heading, sizeof heading, "[%.200s]\n",
               request->streams.count == 1 ? "standard error" : path);
        if (!is_repeated(request, i))
            TRY(read_stream(reading, path, heading, summary, error));
    }
    evidence_conclude(&reading->evidence, request, summary);
    return STATUS_OK;
}

enum status log_read(const struct log_request *request, struct log_summary *summary,
                     struct error *error)
{
    struct reading reading = {0};

    *summary = (struct log_summary){0};

    enum status status = read_streams(&reading, request, summary, error);
    free_all(&reading.success);
    free_all(&reading.failures);
    free_all(&reading.not_failures);
    return status;
}

bool log_is_simulators(const char *path)
{
    struct log_lines lines;
    struct log_line line;
    struct voices voices = {0};
    struct error ignored;

    if (input_is_pipe(path) || log_lines_open(&lines, path, &ignored) != STATUS_OK)
        return false;
    if (lines.input.size > HEAD_BYTES)
        lines.input.size = HEAD_BYTES;
    while (!voices.simulator && log_lines_next(&lines, &line, &ignored) == STATUS_OK && line.text)
        voices_split(&voices, line.text);
    log_lines_close(&lines);
    return voices.simulator != NULL;
}
