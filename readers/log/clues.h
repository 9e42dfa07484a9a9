/* The lines of simulators and self-checks that tell how a run went. */
#ifndef READERS_LOG_CLUES_H
#define READERS_LOG_CLUES_H

#include <regex.h>

#include "readers/log/log.h"

enum {
    QUOTE_SIZE = 160,
    CLUE_REACH = 512 /* No clue needs more than this after its first byte. */
};

/* Some of a log, as a string whose lines end in '\n'. `text[-1]` is the byte before it. */
struct passage {
    const char *text;
    const char *limit; /* Clues that begin here or later belong to the next passage. */
};

/* Zero-initialise, then set `summary` and the patterns. */
struct log_clues {
    struct log_summary *summary; /* Gets the kind of log and its statistics. */
    regex_t *success, *failure;  /* The user's, compiled with REG_NEWLINE; or NULL. */
    const char *milestone;       /* The passage's last banner, launch or exit marker so far. */
    bool saw_exit, saw_success;
    char deadlock[QUOTE_SIZE], limit[QUOTE_SIZE], mismatch[QUOTE_SIZE]; /* The first of each. */
};

/* Call for each passage in order. */
void log_clues_gather(struct log_clues *clues, const struct passage *passage);

#endif
