/* Takes a suite's outputs as its goldens. */
#ifndef DRIVER_GOLDEN_BLESSING_H
#define DRIVER_GOLDEN_BLESSING_H

#include "driver/manifest/selection.h"
#include "driver/run/run_status.h"

struct blessing {
    struct suite suite;
    struct freshness freshness;
    const char *note, *device;
    bool dry_run, allow_nan;
    const char *command_line; /* The provenance of outputs that `run` did not make. */
};

extern const struct setting blessing_settings[]; /* For a zeroed struct blessing. */

/* Prints what changes. `*verdict` is the worst among the benchmarks that it refused. */
enum status blessing_give(struct blessing *blessing, const char *manifest, enum verdict *verdict,
                          struct error *error);

#endif
