#include "readers/log/log_lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "readers/input/signature.h"
#include "readers/log/expression.h"

enum {
    READ_BYTES = 64 << 10,
    SAMPLE_BYTES = 4096, /* Each such part must look like text. */
    TAIL_BYTES = 1000,
    TAIL_LINES = 10
};

/* A file that is not text shows none of the lines of a failure, so it would count as finished. */
enum status log_lines_open(struct log_lines *lines, const char *path, struct error *error)
{
    *lines = (struct log_lines){0};
    TRY(input_open(&lines->input, path, error));

    const struct signature *signature = input_signature(&lines->input);
    if (!signature)
        return STATUS_OK;
    input_close(&lines->input);
    return TROUBLE(error, "%s: expected a log in plain text, but the file is %s", path,
                   signature->name);
}

void log_lines_close(struct log_lines *lines)
{
    input_close(&lines->input);
    free(lines->buffer);
}

/* Counts the control bytes that no terminal uses. A run of NULs counts once, since a log that was
 * emptied while its program wrote has a hole. Compressed data has 1 in 11, and UTF-16 1 in 2. */
static bool is_text(const char *bytes, size_t size)
{
    const unsigned char *at = (const unsigned char *)bytes;
    unsigned odd = 0, filled = 0;

    for (size_t i = 1; i < size; i++) {
        odd +=
            at[i] ? at[i] < '\a' || (at[i] > '\r' && at[i] < ' ' && at[i] != 0x1b) : at[i - 1] != 0;
        filled += at[i] != 0;
    }
    return odd < 4 || odd < filled / 20;
}

static enum status read_text(const struct input *input, uint64_t offset, char *text, size_t size,
                             struct error *error)
{
    TRY(input_read(input, offset, text, size, error));
    text[size] = '\0';
    if (offset == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memset(text, '\n', 3);
    return STATUS_OK;
}

static void end_lines_alike(char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\0' || text[i] == '\r')
            text[i] = '\n';
}

/* Keeps the unfinished line, and reads more after it. */
static enum status refill(struct log_lines *lines, struct error *error)
{
    uint64_t left = lines->input.size - lines->offset;
    size_t size = left < READ_BYTES ? (size_t)left : READ_BYTES;

    lines->used -= lines->next;
    if (lines->next)
        memmove(lines->buffer, lines->buffer + lines->next, lines->used);
    lines->next = 0;
    if (lines->used + size >= lines->capacity) {
        size_t capacity = 2 * (lines->used + size) + 1;
        char *buffer = realloc(lines->buffer, capacity);

        if (!buffer)
            return NO_MEMORY(error);
        lines->buffer = buffer;
        lines->capacity = capacity;
    }

    char *text = lines->buffer + lines->used;
    TRY(read_text(&lines->input, lines->offset, text, size, error));

    bool has_nul = strlen(text) < size;
    for (size_t at = 0; at < size && (has_nul || lines->offset + at == 0); at += SAMPLE_BYTES)
        if (!is_text(text + at, size - at < SAMPLE_BYTES ? size - at : SAMPLE_BYTES))
            return TROUBLE(error,
                           "%s: expected a log in plain text, but found binary data or UTF-16 "
                           "after byte %" PRIu64,
                           lines->input.path, lines->offset + at);
    if (has_nul || memchr(text, '\r', size))
        end_lines_alike(text, size);
    lines->has_escapes |= memchr(text, '\x1b', size) != NULL;
    lines->used += size;
    lines->offset += size;
    return STATUS_OK;
}

/* Between two numbers, where no message can be cut in half; or else at the last byte. */
static char *place_to_cut(char *text, size_t length)
{
    for (char *at = text + length - 2; at > text + length - READ_BYTES; at--)
        if (strchr(" \t", *at) && strchr("0123456789,", at[-1]) && strchr("-0123456789", at[1]))
            return at;
    return text + length - 1;
}

enum status log_lines_next(struct log_lines *lines, struct log_line *line, struct error *error)
{
    *line = (struct log_line){0};
    for (size_t searched = 0;;) {
        while (lines->next < lines->used && lines->buffer[lines->next] == '\n')
            lines->next++;

        size_t length = lines->used - lines->next;
        bool is_last = lines->offset == lines->input.size;
        char *text = length ? lines->buffer + lines->next : NULL;
        char *end = length ? memchr(text + searched, '\n', length - searched) : NULL;

        if (!end && !is_last && length < MAX_LOG_LINE_BYTES) {
            searched = length;
            TRY(refill(lines, error));
            continue;
        }
        if (!text)
            return STATUS_OK;
        *line = (struct log_line){text, .is_ended = end != NULL, .is_piece = !end && !is_last};
        if (!end)
            end = is_last ? text + length : place_to_cut(text, length);
        lines->next += (size_t)(end - text) + (end < text + length);
        *end = '\0';
        if (lines->has_escapes)
            strip_colours(text);
        return STATUS_OK;
    }
}

enum status log_lines_add_tail(const struct log_lines *lines, const char *heading, char *tail,
                               size_t size, struct error *error)
{
    const struct input *input = &lines->input;
    char text[TAIL_BYTES + 1], *last[TAIL_LINES], *rest;
    size_t length = input->size < TAIL_BYTES ? (size_t)input->size : TAIL_BYTES, count = 0;

    TRY(read_text(input, input->size - length, text, length, error));
    end_lines_alike(text, length);
    strip_colours(text);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        last[count++ % TAIL_LINES] = line;
    for (size_t i = count > TAIL_LINES ? count - TAIL_LINES : 0; i < count; i++) {
        append(tail, size, "%s%s%s\n", heading, i == 0 && length < input->size ? "..." : "",
               last[i % TAIL_LINES]);
        heading = "";
    }
    return STATUS_OK;
}
