/* Says how a run ended, from its log, its other streams and its exit code.
 *
 *     struct log_request request = {"run.log", .exit_code = EXIT_CODE_UNKNOWN};
 *     struct log_summary summary;
 *
 *     TRY(log_read(&request, &summary, error));
 *     if (summary.run != RUN_FINISHED)
 *         report summary.reason
 *
 * Each line (log_lines.h) is first given to the simulator or to the program (voices.h), by the
 * table of simulators (simulators.h). The rest is read for a scheduler's or shell's notice
 * (notices.h) and for the program's verdict on itself (self_check.h). evidence.h gathers what they
 * find, run by run. The text readers use voices.h and expression.h too. */
#ifndef READERS_LOG_LOG_H
#define READERS_LOG_LOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "base/strings.h"
#include "compare/model/launch.h"

enum run_state {
    RUN_FINISHED,
    RUN_STOPPED_EARLY,
    RUN_DEADLOCK,
    RUN_CRASHED,
    RUN_SELF_CHECK_FAILED
};

extern const char *const run_state_names[];

enum {
    EXIT_CODE_UNKNOWN = -1,
    LOG_QUOTE_SIZE = 256
};

struct log_request {
    const char *path;
    struct strings streams; /* Standard error, and any other file that the same run printed to. */
    int exit_code;          /* As a shell reports it, or EXIT_CODE_UNKNOWN. */
    /* Regular expressions. */
    const char *success;         /* Replaces the success lines that are known; or NULL. */
    struct strings failures;     /* Add to the failure lines that are known. */
    struct strings not_failures; /* Lines of the program's that only look like a failure. */
};

/* Where a log holds several runs, the worst decides how it ended, and the last gives the rest. */
struct log_summary {
    enum run_state run;
    enum cause cause;              /* CAUSE_NONE if it finished. */
    char reason[MESSAGE_SIZE];     /* Empty if it finished. Begins with the log's path. */
    char evidence[LOG_QUOTE_SIZE]; /* The line that decided, or empty if no line did. */
    char kernel[LOG_QUOTE_SIZE];   /* The one that was running when it went wrong, or empty. */
    /* A limit is all that is wrong, and the log shows no sign that it was not one of instructions.
     * Where the log does not repeat its options, compare `instructions` with the limit. */
    bool at_instruction_limit;
    bool self_check_passed; /* The last run has a success line, and none has a failure line. */

    bool is_simulator, is_trace_mode;
    const char *simulator;        /* Its name, or NULL. */
    char version[LOG_QUOTE_SIZE]; /* Its version and build as it prints them, or empty. */
    bool has_kernels;             /* The simulator shows its launches. */
    bool has_cycles;              /* For gem5 they are ticks. */
    bool has_statistics;          /* Instructions and IPC too. Functional mode prints none. */
    uint64_t kernels, cycles, instructions;
    double ipc;
    struct launch launch; /* It has a shape only if every launch had the same. */
    char tail[2048];      /* The last lines of the log, then those of the other streams. */
};

/* BAD_DATA if a file is missing or damaged; TROUBLE if it is not text or an expression is refused.
 * Each file is read once, and memory does not grow with it. */
enum status log_read(const struct log_request *request, struct log_summary *summary,
                     struct error *error);

/* Whether a file is a simulator's log, by its first megabyte. False for a pipe, which this would
 * use up, and for anything that cannot be read. */
bool log_is_simulators(const char *path);

#endif
