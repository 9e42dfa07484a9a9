/* A manifest: the benchmarks of a suite, and how to check each. */
#ifndef DRIVER_MANIFEST_MANIFEST_H
#define DRIVER_MANIFEST_MANIFEST_H

#include "driver/request.h"

struct benchmark {
    const char *name;
    size_t line;
    struct request *requests; /* Their paths are as the manifest gives them. */
    size_t request_count;
    double time_limit; /* Seconds for checking it, or 0 for the command line's. */
};

struct manifest {
    const char *path;
    struct benchmark *benchmarks;
    size_t count;
};

enum status manifest_read(const char *path, struct manifest *manifest, struct error *error);

#endif
