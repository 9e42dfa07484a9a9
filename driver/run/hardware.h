/*
 * Accel-Sim's run_hw.py runs each workload on a card, in APP/ARGUMENTS. A simulator's tree has one
 * more folder, for the configuration, and a job's log in it. One manifest serves both.
 */
#ifndef DRIVER_RUN_HARDWARE_H
#define DRIVER_RUN_HARDWARE_H

#include "driver/manifest/manifest.h"

#define JOB_SCRIPT "justrun.sh" /* Each launch of a simulation writes it anew. */

/* Whether its entry is for a directory of Accel-Sim's launcher. */
bool is_launched_job(const struct benchmark *benchmark);

/* Both have the same outputs: those that the card's tree can hold. */
struct hardware_view {
    const struct benchmark *simulated, *on_card;
    const char *left_out; /* A note on the other outputs, or NULL. */
};

/* Both are the benchmark itself unless `folder` is such a tree. Fails if no output is left. */
enum status hardware_view(const struct benchmark *benchmark, const char *folder,
                          struct hardware_view *view, struct error *error);

#endif
