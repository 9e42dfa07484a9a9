/* The programs that Accel-Sim's application lists name, and how each is checked. */
#ifndef DRIVER_COMMANDS_INIT_PROGRAMS_H
#define DRIVER_COMMANDS_INIT_PROGRAMS_H

#include <stdbool.h>

struct program {
    const char *executable; /* A shell pattern. */
    const char *reader;     /* NULL if there is only the log to go by. */
    const char *files;      /* Shell patterns, parted by spaces. NULL for standard output. */
    bool named_by_argument; /* `files` is only the usual name. */
    const char *silent;     /* Without a reader: why no success line can be expected. Or NULL. */
};

/* `arguments` is the name of the run's arguments folder. NULL if the program is not known. */
const struct program *program_find(const char *executable, const char *arguments);

#endif
