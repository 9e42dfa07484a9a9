/* Turns a benchmark's command, launcher and environment into a process to run. */
#ifndef DRIVER_RUN_PLAN_H
#define DRIVER_RUN_PLAN_H

#include "driver/run/process.h"

struct plan {
    const struct benchmark *benchmark;
    struct process process;       /* Without its descriptors. */
    const char *log, *stderr_log; /* Where its streams go. */
    const char *command;          /* For people. */
    const char *program;          /* If it is captured: all but the capturing, for a shell. */
};

/* A hash of the command and its variables, without the launcher. */
const char *plan_fingerprint(const struct benchmark *benchmark);

/* Where the run's "log" or "stderr" goes, given the file that the entry names for it. */
const char *plan_stream(const struct benchmark *benchmark, const char *outputs,
                        struct named_file named, const char *kind);

/*
 * `launcher`, unless NULL, replaces the manifest's. `capture` has the options of `simverify
 * capture`, or is empty. Touches no file. Everything is kept.
 */
enum status plan_make(const struct benchmark *benchmark, const char *outputs, const char *launcher,
                      struct strings capture, struct plan *plan, struct error *error);

#endif
