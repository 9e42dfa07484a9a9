/* A manifest as a command sees it: with its folders, and only the benchmarks that were chosen. */
#ifndef DRIVER_MANIFEST_SELECTION_H
#define DRIVER_MANIFEST_SELECTION_H

#include "driver/jobs/pool.h"
#include "driver/manifest/manifest.h"

struct suite {
    const char *outputs, *golden; /* Folders. */
    struct strings only, tags;
    int jobs;
    struct time_limit time_limit;
    bool is_to_run;
    struct manifest manifest;   /* After suite_open, its requests' paths include the folders. */
    struct manifest unselected; /* The same before any benchmark was left out. */
};

extern const struct setting suite_settings[]; /* For a zeroed struct suite. */

/* Fails if no benchmark is selected. */
enum status suite_open(struct suite *suite, const char *manifest, struct error *error);

/* Every file that the manifest names, whichever benchmarks are chosen. */
struct strings suite_files(const struct suite *suite);

/* Runs the pool with a job for each benchmark, within its time limit. `items` are the benchmarks.
 */
void *suite_check_each(const struct suite *suite, struct pool pool);

#endif
