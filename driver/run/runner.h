/* Runs a suite's commands, and records how each ended. */
#ifndef DRIVER_RUN_RUNNER_H
#define DRIVER_RUN_RUNNER_H

#include "driver/manifest/selection.h"
#include "driver/system/json.h"

struct runner {
    const char *launcher;
    bool resume, rerun_failed, no_verify;
};

extern const struct setting runner_settings[]; /* For a zeroed struct runner. */

/* What one process is to run. */
struct run_scope {
    const struct suite *suite;
    const struct manifest *whole; /* With the benchmarks of the other shards, in the same order. */
    const char *night;            /* What the shards of one run share, or NULL. */
    const char *against;          /* The folder of the run that stands in for goldens, or NULL. */
    int64_t since;                /* Earlier runs do not count as done. */
    json_t *verdicts;             /* For --rerun-failed: a result for each of the suite's. */
};

/* Runs the benchmarks that have a command. Starts nothing if the suite is at fault. */
enum status runner_run(const struct runner *runner, const struct run_scope *scope,
                       struct error *error);

#endif
