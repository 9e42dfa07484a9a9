/* Gathers what the lines of a log show, run by run. */
#ifndef READERS_LOG_EVIDENCE_H
#define READERS_LOG_EVIDENCE_H

#include "readers/log/log.h"
#include "readers/log/voices.h"

/* What can go wrong, in the order of precedence that docs/reference.md gives. */
enum trouble {
    TROUBLE_DEADLOCK,
    TROUBLE_LIMIT,
    TROUBLE_KILLED,
    TROUBLE_STOP_CODE, /* An exit code that stands for a timeout or a kill. */
    TROUBLE_FATAL,
    TROUBLE_CRASH,
    TROUBLE_EXIT_CODE,
    TROUBLE_NO_LAUNCH,
    TROUBLE_EMPTY,
    TROUBLE_NO_END,
    TROUBLE_SELF_CHECK,
    TROUBLE_COUNT
};

/* The first time that one of them was seen. */
struct finding {
    bool is_found;
    uint64_t run; /* From 0. */
    const struct simulator *simulator;
    char line[LOG_QUOTE_SIZE], kernel[LOG_QUOTE_SIZE];
};

/* What the next run's banner wipes out, so that an earlier run cannot vouch for a later one. */
struct run_evidence {
    const struct simulator *simulator;
    uint64_t launches;
    struct launch shape; /* Of all of them, or 0. */
    bool saw_end, saw_success;
    bool is_running;   /* A kernel was launched, and its statistics have not followed. */
    bool is_on_a_core; /* It is known to have begun, whatever else has been queued since. */
    bool saw_limit, saw_instruction_limit;
    bool has_figure[FIGURE_COUNT];
    uint64_t figures[FIGURE_COUNT];
    double ipc;
    char kernel[LOG_QUOTE_SIZE], version[LOG_QUOTE_SIZE];
};

/* Zero-initialise. */
struct evidence {
    struct finding findings[TROUBLE_COUNT];
    struct run_evidence run;
    uint64_t earlier_runs;
    bool saw_other_limit;       /* Some run stopped at a limit that is not one of instructions. */
    char build[LOG_QUOTE_SIZE]; /* Of the run whose banner is about to come. */
};

/* Takes in a simulator's message. Figures are read only from a line that `is_ended`. */
void evidence_add_message(struct evidence *evidence, const struct simulator *simulator,
                          const struct split_line *split, bool is_ended);

/* `line` may be NULL. */
void evidence_add_trouble(struct evidence *evidence, enum trouble trouble, const char *line);

/* Notes what the run lacks, now that all its lines are in. */
void evidence_end_run(struct evidence *evidence);

/* Ends the last run, and fills in all of a zeroed summary but its tail. */
void evidence_conclude(struct evidence *evidence, const struct log_request *request,
                       struct log_summary *summary);

#endif
