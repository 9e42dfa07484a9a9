/* What each simulator prints. A new simulator is one entry in simulators.c. */
#ifndef READERS_LOG_SIMULATORS_H
#define READERS_LOG_SIMULATORS_H

#include <stdbool.h>

/* What a simulator's line shows. */
enum sign {
    SIGN_NONE,
    SIGN_START,   /* The banner that opens a run. It may name the version. */
    SIGN_VERSION, /* The version, after the banner. */
    SIGN_BUILD,   /* The build of a front end, before the banner. */
    SIGN_LAUNCH,  /* A kernel starts. Its name follows the pattern. */
    SIGN_KERNEL,  /* The kernel that runs now. Its name follows the pattern. */
    SIGN_FIGURES, /* It only holds figures, as a line with any other sign may too. */
    SIGN_END,     /* The normal ending. */
    SIGN_LIMIT,
    SIGN_INSTRUCTION_LIMIT, /* A limit that is known to be one of instructions. */
    SIGN_DEADLOCK,
    SIGN_FATAL,
    /* These show whose the next lines are. */
    SIGN_HEADING,    /* The next line is the simulator's if it holds only numbers. */
    SIGN_OPTIONS,    /* All lines are, up to its next message. */
    SIGN_STATISTICS, /* Lines like "some_name = 12" are, so that a fork's own counters are too. */
    SIGN_STATISTICS_END
};

/* A pattern matches the start of a line, after any blanks. After its first byte, % stands for any
 * text. */
struct known_line {
    const char *pattern;
    enum sign sign;
};

enum figure {
    FIGURE_CYCLES,
    FIGURE_INSTRUCTIONS,
    FIGURE_BLOCKS,
    FIGURE_IPC,
    /* The limits that the simulator was given, in the order of the totals above. 0 means none. */
    FIGURE_MAX_CYCLES,
    FIGURE_MAX_INSTRUCTIONS,
    FIGURE_MAX_BLOCKS,
    FIGURE_COUNT
};

/* The number follows the pattern, after any blanks and "=". */
struct known_figure {
    const char *pattern;
    enum figure figure;
};

/* Each list ends with an empty row, and its first row that matches counts. */
struct simulator {
    const char *name;
    const struct known_line *marks; /* Lines that show whose log it is. */
    const struct known_line *lines; /* Its other lines, which count once the log is known. */
    const struct known_figure *figures;
    /* How its messages begin, or NULL. They are found after a program's unfinished line too. */
    const char *tag;
    const char *end; /* Its normal ending in words, or NULL if it prints none. */
    unsigned warp;   /* Threads in a warp, or 0 if that varies. */
    bool shows_launches;
    bool replays_traces;
    bool ends_each_launch; /* It has no ending but each launch's statistics. */
};

/* Ends with an entry that has no name. */
extern const struct simulator simulators[];

/* The text after the part of `text` that the pattern matches, or NULL. */
const char *pattern_match(const char *pattern, const char *text);

#endif
