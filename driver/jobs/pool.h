/*
 * Runs jobs in child processes, so that a crash or a hang costs one result. A job fills in a result
 * struct, which comes back to the parent through its schema.
 *
 *     struct check_report *results = pool_run(&(struct pool){&check_schema, work, context, 10, 2});
 */
#ifndef DRIVER_JOBS_POOL_H
#define DRIVER_JOBS_POOL_H

#include "driver/result/result.h"

struct pool {
    const struct schema *schema; /* Of a struct that begins with its judgement. */
    /* Runs in the child, and fills in the zeroed result. */
    void (*work)(const struct pool *pool, size_t job, void *result);
    const void *context;
    size_t job_count;
    int at_once;

    /* The rest is optional. */
    const void *items;     /* What the jobs are about. */
    bool shares_processes; /* A child may go on to further jobs. */
    double (*time_limit)(const struct pool *pool, size_t job); /* In seconds. */
    const char *(*name)(const struct pool *pool, size_t job);  /* For the progress line. */
    /* Runs in the parent after each job. Returning false stops the pool, as an interrupt does. */
    bool (*goes_on)(const struct pool *pool, size_t job, const void *result);
};

/*
 * Returns an array of the results. A job that gave none has an "error" with the reason.
 */
void *pool_run(const struct pool *pool);

/* One job, with the number 0. Its result is copied to `result`. */
void pool_run_one(const struct schema *schema, void (*work)(const struct pool *, size_t, void *),
                  const void *context, void *result);

/*
 * From now on SIGINT, SIGTERM and SIGHUP stop a pool instead of the process: it starts no more
 * jobs, and sends SIGTERM to those that run. They get that signal too if this process dies.
 */
void pool_catch_interrupts(void);

/* Whether such a signal came since the last call. */
bool pool_take_interrupt(void);

#endif
