/*
 * A manifest lists the benchmarks of a suite, and how to run and check each. manifest_read writes
 * out its configurations and data sets into one list; selection.h then applies a command's folders
 * and its choice of benchmarks. Nothing here reads an output.
 */
#ifndef DRIVER_MANIFEST_MANIFEST_H
#define DRIVER_MANIFEST_MANIFEST_H

#include "driver/manifest/comparison.h"
#include "driver/manifest/placeholders.h"
#include "driver/result/result.h"
#include "driver/system/wildcards.h"

/* As the manifest gives them: under the outputs' folder and the goldens'. */
struct output_paths {
    struct named_file output, golden;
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
    bool is_captured; /* The last request is then for its capture. */
    enum capture_mode capture_mode;
    struct time_limit time_limit;

    struct named_file log, stderr_log, started; /* Under the outputs' folder. */
    const char *success;                        /* Expressions for its own check. */
    struct strings failures, not_failures;

    const struct node *command, *launcher; /* Or NULL. Their placeholders are not filled. */
    const char *directory;                 /* Or NULL. */
    struct layers layers;
    struct placeholders placeholders;
};

struct manifest {
    const char *path;
    const char *outputs, *golden; /* The default folders. */
    const char *runs;             /* A pattern for a file that each run has, or NULL. */
    struct benchmark *benchmarks;
    size_t count;
};

enum status manifest_read(const char *path, struct manifest *manifest, struct error *error);

#endif
