/* Runs jobs in processes of their own, so that a crash or a hang costs one result. */
#ifndef DRIVER_SYSTEM_POOL_H
#define DRIVER_SYSTEM_POOL_H

#include "driver/system/json.h"

struct pool {
    size_t job_count;
    int at_once;
    void *context;
    /* Runs in the child, and returns an object. */
    json_t *(*work)(void *context, size_t job);
    /* Optional: the job's time limit in seconds, and its name for the progress line. */
    double (*time_limit)(void *context, size_t job);
    const char *(*name)(void *context, size_t job);
};

/*
 * Returns the jobs' results in order. A job that gave none has an "error" verdict and a reason.
 */
json_t *pool_run(const struct pool *pool);

/* The result of one job, which gets the number 0. */
json_t *pool_run_one(json_t *(*work)(void *context, size_t job), void *context);

/*
 * From now on SIGINT, SIGTERM and SIGHUP stop a pool instead of the process: it starts no more
 * jobs, and sends SIGTERM to those that run. They get that signal too if this process dies.
 */
void pool_catch_interrupts(void);

/* Whether such a signal came since the last call. */
bool pool_take_interrupt(void);

#endif
