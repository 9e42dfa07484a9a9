/* The lines of a log, one at a time. NUL and CR end a line too, and empty lines are left out. */
#ifndef READERS_LOG_LOG_LINES_H
#define READERS_LOG_LOG_LINES_H

#include "readers/input/input.h"

enum {
    MAX_LOG_LINE_BYTES = 16 << 20 /* A longer line comes in pieces. */
};

struct log_lines {
    struct input input;
    uint64_t offset; /* Of the first byte that is not yet in the buffer. */
    char *buffer;
    size_t capacity, used, next;
    bool has_escapes; /* Some line so far had colour codes. */
};

struct log_line {
    char *text;    /* Without colour codes. NULL after the last. Valid until the next call. */
    bool is_ended; /* False where the file stops in the middle of it. */
    bool is_piece; /* The line is too long, and goes on in the next. */
};

/* TROUBLE if the file is not text. Call log_lines_close only after success. */
enum status log_lines_open(struct log_lines *lines, const char *path, struct error *error);
void log_lines_close(struct log_lines *lines);

enum status log_lines_next(struct log_lines *lines, struct log_line *line, struct error *error);

/* Adds the heading and the file's last few lines to the string in `tail`, unless it has none. */
enum status log_lines_add_tail(const struct log_lines *lines, const char *heading, char *tail,
                               size_t size, struct error *error);

#endif
