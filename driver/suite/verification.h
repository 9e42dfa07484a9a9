/* Judges a suite's benchmarks, each in a process of its own. */
#ifndef DRIVER_SUITE_VERIFICATION_H
#define DRIVER_SUITE_VERIFICATION_H

#include "driver/manifest/selection.h"
#include "driver/run/run_status.h"

struct verification {
    struct freshness freshness;
    const char *against; /* Another run's outputs, in place of the goldens. Or NULL. */
    bool follows_run;    /* A benchmark without a command then gets a note. */
};

extern const struct setting verification_settings[]; /* For a zeroed struct verification. */

/* `*results` gets an object a benchmark, in the manifest's order. */
enum status verification_run(const struct verification *verification, const struct suite *suite,
                             json_t **results, struct error *error);

#endif
