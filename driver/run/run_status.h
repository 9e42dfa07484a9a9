/* Whether a benchmark's run finished, and whether its files come from that run. */
#ifndef DRIVER_RUN_RUN_STATUS_H
#define DRIVER_RUN_RUN_STATUS_H

#include "driver/run/record.h"
#include "driver/system/json.h"

struct freshness {
    int64_t since; /* Or 0. */
    bool is_off;
};

extern const struct setting freshness_settings[]; /* For a struct freshness. */

struct run_status {
    const struct benchmark *benchmark;
    const char *folder;

    enum verdict verdict; /* Of the run alone. */
    const char *reason;   /* Unless it passed. */
    struct run_record record;
    const char *log_path; /* Or NULL. */
    json_t *log;          /* Or NULL. The caller releases it. */
    const char *note;     /* Or NULL. */

    int64_t start; /* Older files are stale. 0 if freshness is not checked. */
    const char *start_name;
};

/* `folder` holds the outputs. Strings are kept. */
void run_status_read(const struct benchmark *benchmark, const char *folder,
                     const struct freshness *freshness, struct run_status *run);

/* The file that one of the benchmark's outputs stands for tonight. */
const char *run_output(const struct run_status *run, size_t output);

/* Why the file is stale, or NULL if it is not or is missing. */
const char *run_staleness(const struct run_status *run, const char *path);

#endif
