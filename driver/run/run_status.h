/*
 * A benchmark's run. runner.h starts it, by a plan (plan.h) and under supervision (process.h), and
 * leaves a record (record.h). This header reads the evidence afterwards, whoever started the run:
 * whether it finished, which files are its outputs (outputs.h), and whether they are fresh.
 */
#ifndef DRIVER_RUN_RUN_STATUS_H
#define DRIVER_RUN_RUN_STATUS_H

#include "driver/run/record.h"

struct freshness {
    int64_t since; /* Or 0. */
    bool is_off;
};

extern const struct setting freshness_settings[]; /* For a struct freshness. */

/* Fails on settings that do not go together. */
enum status freshness_check(const struct freshness *freshness, struct error *error);

/* Set the first three or four, and zero the rest. */
struct run_status {
    const struct benchmark *benchmark;
    const char *folder; /* Of the outputs. */
    struct freshness freshness;
    const struct benchmark_report *earlier; /* In the last report, or NULL. */

    struct judgement judgement; /* Of the run alone. */
    struct run_record record;
    const char *log_path;    /* Or NULL. */
    struct log_report *log;  /* Or NULL. */
    struct strings evidence; /* The other files that were read. */
    struct strings notes;
    int64_t start; /* Older files are stale. 0 if it is not known. */
    const char *start_name;
};

void run_status_read(struct run_status *run);

/* Fails the run if an output is a simulator's log that shows a failure. */
void run_read_printed_output(struct run_status *run, const char *path);

/* Fails it if it ran another command than the manifest's, or on another `simulator`, if given. */
void run_check_command(struct run_status *run, const char *simulator);

/* Why the file is stale, or NULL if it is not or is missing. */
const char *run_staleness(const struct run_status *run, const char *path);

/* Whether the last report shows that: it has not been written since, though the log has. */
bool run_left_unwritten(const struct run_status *run, const char *path);

/* The finished log that an earlier report held the outputs against, or NULL. */
const struct file_stamp *earlier_log(const struct benchmark_report *earlier);

/* While the log is absent and the outputs are as they were, the log that they came with. */
const struct file_stamp *run_awaited_log(const struct run_status *run);

struct log_report *log_describe(const char *path, const struct log_summary *summary);

#endif
