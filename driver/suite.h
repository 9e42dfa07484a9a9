/* A manifest as a command sees it: with its folders, and only the benchmarks that were chosen. */
#ifndef DRIVER_SUITE_H
#define DRIVER_SUITE_H

#include "driver/manifest/manifest.h"

struct suite {
    const char *outputs, *golden; /* Folders. */
    struct patterns only, tags;
    int jobs;
    double time_limit;
    struct manifest manifest; /* After suite_open, its requests' paths include the folders. */
};

extern const struct setting suite_settings[]; /* For a zeroed struct suite. */

/* Fails if no benchmark is selected. */
enum status suite_open(struct suite *suite, const char *manifest, struct error *error);

#endif
