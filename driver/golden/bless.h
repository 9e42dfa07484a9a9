/*
 * Goldens. `bless` examines each benchmark's outputs (candidate.h), copies those that are fit into
 * the goldens' folder (install.h), and records their hashes in its lock (lock.h), which `verify`
 * then holds them to. All three work on the files behind an output, not only the one that is named.
 */
#ifndef DRIVER_GOLDEN_BLESS_H
#define DRIVER_GOLDEN_BLESS_H

#include "driver/manifest/selection.h"
#include "driver/run/run_status.h"
#include "driver/system/terminal.h"

struct bless_options {
    struct suite suite;
    struct freshness freshness;
    const char *note, *device;
    bool dry_run, allow_nan;
    const char *command_line; /* The provenance of outputs that `run` did not make. */
};

extern const struct setting bless_settings[]; /* For a zeroed struct bless_options. */

struct bless_report {
    struct judgement judgement; /* The worst among the benchmarks that were refused. */
    struct table changes;       /* A benchmark, its golden, what happens to that, and why. */
    size_t blessed, unchanged, refused;
};

enum status bless(struct bless_options *options, const char *manifest, struct bless_report *report,
                  struct error *error);

#endif
