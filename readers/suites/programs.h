/*
 * How the programs of each suite are run, and where they leave their results. A suite's file has
 * this table after that of its readers. `simverify init` writes manifests from it, and those in
 * benchmarks/ are what `simverify init --suite` prints.
 *
 * Programs are described as gpu-app-collection builds them, and Accel-Sim runs them.
 */
#ifndef READERS_SUITES_PROGRAMS_H
#define READERS_SUITES_PROGRAMS_H

#include <stdbool.h>
#include <stddef.h>

/* In `files` and `shape`, {2} is the second argument, {-o} the one after -o, {-o+2} the next. */
struct program_result {
    const char *reader;
    const char *files; /* Shell patterns, parted by spaces. NULL for standard output. */
    const char *shape; /* Where the file does not give it. */
    bool is_optional;  /* It takes what the reader's `missing_hint` says. */
    const char *lines; /* Those of the log that hold it, if the reader does not know them. */
};

#define HAS_RACES .unsteady = "its launches depend on timing"

struct program {
    const char *name;      /* May be an extended shell pattern, unless it has `arguments`. */
    const char *arguments; /* The usual ones, or NULL if it has no place in a shipped manifest. */
    struct program_result results[2];
    const char *executable; /* If it is not the name. */
    const char *only_with;  /* A pattern for the arguments. The first row that fits is taken. */

    bool checks_itself;
    bool accepts_nan;    /* Its own check does. */
    const char *success; /* Its own check's line, where the log reader cannot be left to find it. */

    bool seeds_from_clock; /* Its results repeat only under a capture. */
    const char *unsteady;  /* Why its healthy captures differ, if they do. */
    /* For its capture: keys of the manifest, each with a list of patterns in YAML. */
    const char *any_order, *include, *exclude;
    const char *note;
};

struct benchmark_suite {
    const char *name, *title;    /* NULL if it has no shipped manifest. */
    const char *prefix, *suffix; /* Around each executable's name. */
    const char *data;            /* Its folder under data_dirs, or NULL if it reads no input. */
    bool has_goldens;            /* With its data, and each program's last argument names one. */
    const struct program *programs;
    size_t count;
};

/* NULL after the last. */
const struct benchmark_suite *benchmark_suite_at(size_t position);

#endif
