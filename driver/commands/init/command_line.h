/* A program's arguments, as the shell code that Accel-Sim's lists of applications hold. */
#ifndef DRIVER_COMMANDS_INIT_COMMAND_LINE_H
#define DRIVER_COMMANDS_INIT_COMMAND_LINE_H

#include "base/strings.h"

struct command_line {
    const char *code;
    struct strings words;    /* Without quotes and redirections. NULL where only a shell knows. */
    const char *stdout_file; /* Where it redirects standard output to, or NULL. */
};

struct command_line command_line_read(const char *code);

/* `text` with arguments in place of {2}, {-o} and {-o+2}. NULL if one of them is not there. */
const char *command_line_fill(const struct command_line *line, const char *text);

#endif
