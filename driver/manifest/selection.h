/* A manifest as a command sees it: with its folders, and only the benchmarks that were chosen. */
#ifndef DRIVER_MANIFEST_SELECTION_H
#define DRIVER_MANIFEST_SELECTION_H

#include "driver/manifest/manifest.h"
#include "driver/system/json.h"

struct suite {
    const char *outputs, *golden; /* Folders. */
    struct strings only, tags;
    int jobs;
    double time_limit;
    struct manifest manifest; /* After suite_open, its requests' paths include the folders. */
};

extern const struct setting suite_settings[]; /* For a zeroed struct suite. */

/* Fails if no benchmark is selected. */
enum status suite_open(struct suite *suite, const char *manifest, struct error *error);

/* Every file that the suite is known to read: no report may replace one. */
struct strings suite_files(const struct suite *suite);

/* A job for each benchmark, in a process of its own within its time limit. See pool_run. */
json_t *suite_check_each(const struct suite *suite,
                         json_t *(*check)(void *context, const struct benchmark *benchmark),
                         void *context);

#endif
