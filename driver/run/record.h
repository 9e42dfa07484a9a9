/* What `simverify run` keeps about each run, in a folder of its own under the outputs. */
#ifndef DRIVER_RUN_RECORD_H
#define DRIVER_RUN_RECORD_H

#include "driver/manifest/manifest.h"

enum record_state {
    RECORD_ABSENT,
    RECORD_PENDING, /* Queued or running, or simverify was killed. */
    RECORD_NOT_STARTED,
    RECORD_INTERRUPTED,
    RECORD_TIMED_OUT,
    RECORD_ENDED
};

struct run_record {
    const char *name;
    enum record_state state;
    const char *command;             /* For people, and to tell whether it has changed. */
    const char *directory, *program; /* If it was captured: how to run it again. */
    const char *fingerprint;         /* Its plan's. */
    const char *simulator;           /* As --simulator gave it. */
    const char *problem;             /* Why it was not started. */
    bool has_begun;                  /* So it has the members below. */
    int64_t started;                 /* By the file system's clock. */
    double seconds;
    int exit_code; /* As a shell gives it. */
    bool left_work_running;
};

/* `kind` is "json" for the record, "log" or "stderr" for a captured stream, or "lock". */
const char *record_path(const char *outputs, const struct benchmark *benchmark, const char *kind);

/* With no such file, the state is RECORD_ABSENT. */
enum status record_load(const char *outputs, const struct benchmark *benchmark,
                        struct run_record *record, struct error *error);

enum status record_save(const char *outputs, const struct benchmark *benchmark,
                        struct run_record record, struct error *error);

#endif
