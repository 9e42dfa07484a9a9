/* Runs one program, and sees to it that nothing it started outlives it. */
#ifndef DRIVER_RUN_PROCESS_H
#define DRIVER_RUN_PROCESS_H

#include "driver/run/record.h"

struct process {
    struct strings words;       /* The program, then its arguments. */
    struct strings environment; /* NAME=VALUE, added to this process's. */
    const char *directory;
    int out, err; /* Descriptors. */
    double time_limit;
};

/*
 * Call in a process of its own, which this takes over: SIGTERM then interrupts the run.
 * Fills in the record's state, exit code and seconds.
 */
enum status process_run(const struct process *process, struct run_record *record,
                        struct error *error);

#endif
