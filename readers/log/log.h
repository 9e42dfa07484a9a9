/* How a run ended, from its log and exit code. */
#ifndef READERS_LOG_LOG_H
#define READERS_LOG_LOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"

enum run_state {
    RUN_FINISHED,
    RUN_STOPPED_EARLY,
    RUN_DEADLOCK,
    RUN_CRASHED,
    RUN_SELF_CHECK_FAILED
};

extern const char *const run_state_names[];

struct log_request {
    const char *path;
    const char *stderr_path; /* Or NULL. */
    int exit_code;
    /* Regular expressions, or NULL. `success` replaces the known lines; `failure` adds to them. */
    const char *success, *failure;
};

struct log_summary {
    enum run_state run;
    char reason[MESSAGE_SIZE]; /* Empty if it finished. Begins with the log's path. */
    bool is_simulator, is_trace_mode;
    bool self_check_passed; /* A success line was found, and no failure line. */
    bool has_statistics;    /* Cycles, instructions and IPC: functional mode prints none. */
    uint64_t kernels, cycles, instructions;
    double ipc;
    char tail[2048]; /* The last lines of the log, then those of standard error. */
};

/* BAD_DATA if a file is missing or is not text. Memory does not grow with the log. */
enum status log_read(const struct log_request *request, struct log_summary *summary,
                     struct error *error);

#endif
