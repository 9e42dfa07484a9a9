/* Reads one of a program's own lines for its verdict on itself. */
#ifndef READERS_LOG_SELF_CHECK_H
#define READERS_LOG_SELF_CHECK_H

/* A later one outweighs an earlier one. */
enum self_check {
    SELF_CHECK_SILENT,
    SELF_CHECK_PASSED,
    SELF_CHECK_FAILED
};

/* `line` has no colour codes. */
enum self_check self_check_read(const char *line);

#endif
