/* Tells a simulator's lines from those of the program that runs on it.
 *
 * The two share one stream. Give every line of a file, in order, to voices_split:
 *
 *     struct voices voices = {0};
 *     for each line:
 *         size_t length = voices_split(&voices, line).program_length;
 *         the first `length` bytes are the program's; 0 means that the line is not
 *
 * In a file that is no simulator's log, everything is the program's. */
#ifndef READERS_LOG_VOICES_H
#define READERS_LOG_VOICES_H

#include <stddef.h>

#include "readers/log/simulators.h"

/* Zero-initialise at the top of a file. A copy resumes from the same line. */
struct voices {
    const struct simulator *simulator; /* NULL until a line shows whose log it is. */
    enum sign section;                 /* SIGN_OPTIONS, SIGN_STATISTICS or SIGN_NONE. */
    bool follows_heading;
    bool is_row_torn; /* A message landed inside a row of statistics. */
};

struct split_line {
    /* Less than the whole where the program left a line unfinished and the simulator went on. */
    size_t program_length;
    const char *message; /* The simulator's part, if it is in the table; or NULL. */
    enum sign sign;      /* What it shows. */
    const char *detail;  /* The text after its pattern, if it has a sign. */
};

/* `line` has no line end. The head of a very long line will do. */
struct split_line voices_split(struct voices *voices, const char *line);

#endif
