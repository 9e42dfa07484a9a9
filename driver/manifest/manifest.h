/* A manifest: the benchmarks of a suite, and how to run and check each. */
#ifndef DRIVER_MANIFEST_MANIFEST_H
#define DRIVER_MANIFEST_MANIFEST_H

#include "driver/manifest/comparison.h"
#include "driver/manifest/placeholders.h"
#include "driver/system/wildcards.h"

enum check_kind {
    CHECK_VALUES,
    CHECK_LOG,       /* The program's own check must report success. */
    CHECK_COMPLETION /* The run must only finish. */
};

/* As the manifest gives them: under the outputs' folder and the goldens'. */
struct output_paths {
    struct named_file output;
    const char *golden;
};

/* One entry of the manifest, for one data set and one configuration. */
struct benchmark {
    const char *name;   /* Unique. */
    const char *row;    /* The name without the configuration. */
    const char *entry;  /* The name without the data set either. */
    const char *config; /* Or NULL. */
    size_t line;
    struct strings tags;
    const char *known_failure; /* Its reason, or NULL. */

    enum check_kind check;
    struct request *requests; /* None unless values are checked. */
    struct output_paths *paths;
    size_t request_count;
    double time_limit; /* Seconds for checking it. Until suite_open, 0 unless it is given. */

    struct named_file log, stderr_log, started; /* Under the outputs' folder. */
    const char *success, *failure;              /* Expressions for its own check, or NULL. */

    const struct node *command, *launcher; /* Or NULL. Their placeholders are not filled. */
    const char *directory;                 /* Or NULL. */
    double run_time_limit;                 /* Set by suite_open. */
    struct layers layers;
    struct placeholders placeholders;
};

struct manifest {
    const char *path;
    const char *outputs, *golden; /* The default folders. */
    struct benchmark *benchmarks;
    size_t count;
};

enum status manifest_read(const char *path, struct manifest *manifest, struct error *error);

#endif
