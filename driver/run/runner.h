/* Runs a suite's commands, and records how each ended. */
#ifndef DRIVER_RUN_RUNNER_H
#define DRIVER_RUN_RUNNER_H

#include "driver/manifest/selection.h"

struct runner {
    const char *launcher;
    bool resume, rerun_failed, follow, no_verify;
};

extern const struct setting runner_settings[]; /* For a zeroed struct runner. */

/* What one process is to run. The arrays, unless NULL, have an item for each of the suite's. */
struct run_scope {
    const struct suite *suite;
    const struct manifest *whole; /* With the benchmarks of the other shards, in the same order. */
    const char *shared_id;        /* What the shards of one run share, or NULL. */
    const char *against;          /* The folder of the run that stands in for goldens, or NULL. */
    const char *simulator;        /* The build that the user says is in use, or NULL. */
    int64_t since;                /* Earlier runs do not count as done. */
    const bool *again;            /* Run only these, and what --resume finds undone. */
    const double *good_seconds;   /* How long the last good run took, or 0. */
    /* Optional. Called after each run; false stops the rest. */
    bool (*goes_on)(void *context, size_t benchmark);
    void *context;
};

/* Runs the benchmarks that have a command. Starts nothing if the suite is at fault. */
enum status runner_run(const struct runner *runner, const struct run_scope *scope,
                       struct error *error);

#endif
