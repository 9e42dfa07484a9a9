/* Runs a suite's commands, and records how each ended. */
#ifndef DRIVER_RUN_RUNNER_H
#define DRIVER_RUN_RUNNER_H

#include "driver/suite.h"
#include "driver/support/json.h"

struct runner {
    const char *launcher;
    bool resume, rerun_failed, no_verify;
};

extern const struct setting runner_settings[]; /* For a zeroed struct runner. */

/*
 * Runs the benchmarks that have a command. `verdicts`, unless NULL, has a result for each
 * benchmark, and those that passed are left alone. Starts nothing if the suite is at fault.
 */
enum status runner_run(const struct runner *runner, const struct suite *suite,
                       const json_t *verdicts, struct error *error);

#endif
