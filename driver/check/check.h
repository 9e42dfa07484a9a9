/*
 * One golden against one output. check_run opens both, has the core compare them, diagnoses what is
 * wrong, and fills in a report. It knows nothing of suites, logs or locks. Run it in a job of a
 * pool, since it starts threads and a damaged file can crash a library.
 */
#ifndef DRIVER_CHECK_CHECK_H
#define DRIVER_CHECK_CHECK_H

#include "driver/options/request.h"
#include "driver/result/result.h"

/* The files that each side took values from. Empty for a side that could not be opened. */
struct check_files {
    struct strings golden, output;
};

/* `files` may be NULL. */
void check_run(const struct request *request, const struct engine *engine,
               struct check_report *report, struct check_files *files);

/* Begins a report, with the request's paths and the command that repeats it. */
struct check_report check_describe(const struct request *request);

/* The files behind the source's selected fields, in permanent memory. */
enum status files_behind(struct source *source, const struct policy *policy, struct strings *files,
                         struct error *error);

/* For a report of a field. */
struct counts shape_sizes(const struct shape *shape);

#endif
