#include "readers/log/log.h"

#include <stdlib.h>
#include <string.h>

#include "readers/input/input.h"
#include "readers/log/clues.h"
#include "readers/text/lines.h"

enum {
    PASSAGE_SIZE = 32 << 10, /* Each clue is sought in turn, so a passage should stay in cache. */
    TAIL_BYTES = 1000,
    TAIL_LINES = 10
};

const char *const run_state_names[] = {"finished", "stopped-early", "deadlock", "crashed",
                                       "self-check-failed"};

/* Such a file holds none of the lines that show a failure, so it would count as finished. */
static enum status check_is_text(const char *path, const char *text, struct error *error)
{
    static const char *const signatures[][2] = {
        {"\x1f\x8b", "gzip"}, {"\xfd\x37zXZ", "xz"},  {"\x28\xb5\x2f\xfd", "zstd"},
        {"BZh9", "bzip2"},    {"\xff\xfe", "UTF-16"}, {"\xfe\xff", "UTF-16"},
    };

    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (strncmp(text, signatures[i][0], strlen(signatures[i][0])) == 0)
            return BAD_DATA(error, "%s: expected a log in plain text, found %s data", path,
                            signatures[i][1]);
    return STATUS_OK;
}

/* With colours come the codes that clear to the line's end (K) and reset the character set (B). */
static void blank_colours(char *text)
{
    for (char *at = text; (at = strchr(at, '\x1b')); at++) {
        size_t length = 1 + strspn(at + 1, "[(0123456789;");

        if (at[length] && strchr("mKB", at[length]))
            memset(at, ' ', length + 1);
    }
}

/* Reads a string in which NUL and CR end lines too, as does a byte-order mark. */
static enum status read_text(const struct input *file, uint64_t offset, char *text, size_t size,
                             struct error *error)
{
    TRY(input_read(file, offset, text, size, error));
    text[size] = '\0';
    if (offset == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memset(text, '\n', 3);
    if (strlen(text) < size || memchr(text, '\r', size))
        for (size_t i = 0; i < size; i++)
            if (text[i] == '\0' || text[i] == '\r')
                text[i] = '\n';
    blank_colours(text);
    return offset == 0 ? check_is_text(file->path, text, error) : STATUS_OK;
}

static enum status scan(const struct input *file, struct log_clues *clues, bool *is_empty,
                        struct error *error)
{
    char buffer[PASSAGE_SIZE + 2] = "\n", *text = buffer + 1;

    *is_empty = true;
    for (uint64_t offset = 0; offset < file->size;) {
        size_t size = min_u64(PASSAGE_SIZE, file->size - offset);

        TRY(read_text(file, offset, text, size, error));
        if (offset + size < file->size) {
            const char *last_break = memrchr(text, '\n', size);

            size = last_break ? (size_t)(last_break + 1 - text) : size - CLUE_REACH;
            if (last_break)
                text[size] = '\0';
        }
        *is_empty = *is_empty && !text[strspn(text, " \t\n")];
        log_clues_gather(clues, &(struct passage){text, text + size});
        buffer[0] = text[size - 1];
        offset += size;
    }
    return STATUS_OK;
}

static enum status add_tail(const struct input *file, const char *heading,
                            struct log_summary *summary, struct error *error)
{
    char text[TAIL_BYTES + 1], *lines[TAIL_LINES], *rest;
    size_t size = min_u64(TAIL_BYTES, file->size), count = 0;

    TRY(read_text(file, file->size - size, text, size, error));
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        lines[count++ % TAIL_LINES] = line;
    for (size_t i = count - min_u64(count, TAIL_LINES); i < count; i++) {
        append(summary->tail, sizeof summary->tail, "%s%s%s\n", heading,
               i == 0 && size < file->size ? "..." : "", lines[i % TAIL_LINES]);
        heading = "";
    }
    return STATUS_OK;
}

static enum status read_stream(const char *path, const char *heading, struct log_clues *clues,
                               bool *is_empty, struct error *error)
{
    struct input file;

    TRY(input_open_stored(&file, path, error));

    enum status status = scan(&file, clues, is_empty, error);
    if (status == STATUS_OK)
        status = add_tail(&file, heading, clues->summary, error);
    input_close(&file);
    return status;
}

/* What a shell's exit code stands for, or NULL. */
static const char *stop_cause(int exit_code)
{
    switch (exit_code) {
    case 124:
        return "its time limit";
    case 130:
        return "SIGINT";
    case 137:
        return "SIGKILL, as from a scheduler or a lack of memory";
    case 143:
        return "SIGTERM";
    default:
        return NULL;
    }
}

#define BECAUSE(state, ...) (append(summary->reason, MESSAGE_SIZE, __VA_ARGS__), state)

/* The first that fits. */
static enum run_state classify(const struct log_clues *clues, int exit_code, bool is_empty)
{
    struct log_summary *summary = clues->summary;

    if (clues->deadlock[0])
        return BECAUSE(RUN_DEADLOCK, "the simulator found a deadlock: \"%s\"", clues->deadlock);
    if (clues->limit[0])
        return BECAUSE(RUN_STOPPED_EARLY,
                       "the run stopped early, at the simulator's cycle or instruction limit");
    if (stop_cause(exit_code))
        return BECAUSE(RUN_STOPPED_EARLY, "the run was stopped early by %s (exit code %d)",
                       stop_cause(exit_code), exit_code);
    if (exit_code != 0)
        return BECAUSE(RUN_CRASHED, "the run crashed with exit code %d", exit_code);
    if (summary->is_simulator && summary->kernels == 0)
        return BECAUSE(RUN_CRASHED, "the run crashed before any kernel was launched");
    if (is_empty)
        return BECAUSE(RUN_STOPPED_EARLY, "the run stopped early: its log is empty");
    if (summary->is_simulator && !clues->saw_exit)
        return BECAUSE(RUN_STOPPED_EARLY, "the run stopped early, or is still going: the log "
                                          "lacks the simulator's \"exit detected\" line");
    if (clues->mismatch[0])
        return BECAUSE(RUN_SELF_CHECK_FAILED, "the benchmark's self-check failed: \"%s\"",
                       clues->mismatch);
    summary->reason[0] = '\0';
    return RUN_FINISHED;
}

/* Leaves `*pattern` NULL if there is no text. */
static enum status compile(const char *text, regex_t *storage, regex_t **pattern,
                           struct error *error)
{
    if (!text)
        return STATUS_OK;
    /* A leading ".*" changes nothing but the time, which it makes quadratic in a line's length. */
    bool has_filler = strncmp(text, ".*", 2) == 0 && !strchr("*+?{", text[2]);

    TRY(line_pattern_compile(storage, has_filler ? text + 2 : text, REG_NEWLINE, error));
    *pattern = storage;
    if (regexec(storage, "", 0, NULL, 0) == 0)
        return TROUBLE(error, "\"%.200s\" matches an empty line, so it shows nothing about a run",
                       text);
    return STATUS_OK;
}

static enum status read_run(const struct log_request *request, struct log_clues *clues,
                            struct error *error)
{
    struct log_summary *summary = clues->summary;
    bool is_empty, stderr_is_empty;

    TRY(read_stream(request->path, "", clues, &is_empty, error));
    if (request->stderr_path)
        TRY(read_stream(request->stderr_path, "[standard error]\n", clues, &stderr_is_empty,
                        error));
    append(summary->reason, MESSAGE_SIZE, "%s: ", request->path);
    summary->run = classify(clues, request->exit_code, is_empty);
    summary->self_check_passed = clues->saw_success && !clues->mismatch[0];
    return STATUS_OK;
}

enum status log_read(const struct log_request *request, struct log_summary *summary,
                     struct error *error)
{
    struct log_clues clues = {.summary = summary};
    regex_t success, failure;

    *summary = (struct log_summary){0};

    enum status status = compile(request->success, &success, &clues.success, error);
    if (status == STATUS_OK)
        status = compile(request->failure, &failure, &clues.failure, error);
    if (status == STATUS_OK)
        status = read_run(request, &clues, error);
    if (clues.success)
        regfree(&success);
    if (clues.failure)
        regfree(&failure);
    return status;
}
