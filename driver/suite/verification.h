/* Judges a suite's benchmarks: each one's run, then each of its outputs. */
#ifndef DRIVER_SUITE_VERIFICATION_H
#define DRIVER_SUITE_VERIFICATION_H

#include "driver/golden/lock.h"
#include "driver/manifest/selection.h"
#include "driver/run/run_status.h"
#include "driver/suite/history.h"

struct verification {
    struct suite suite;
    struct freshness freshness;
    const char *against;   /* Another run's outputs, in place of the goldens. Or NULL. */
    const char *simulator; /* Its build, if the user says. */
    bool fail_fast;
    bool follows_run;   /* A benchmark without a command then gets a note. */
    bool skips_outputs; /* Only the runs are judged. */
    const struct history *history;
    struct map *shared_files; /* From find_shared_files, or NULL. */

    struct engine engine; /* Set by verification_prepare. */
    struct lock lock;
};

extern const struct setting verification_settings[]; /* For a zeroed struct verification. */

/* Call once the suite is open. */
enum status verification_prepare(struct verification *verification, struct error *error);

/* Lists a result for each benchmark, in the manifest's order; with --fail-fast, perhaps fewer. */
void verification_run(const struct verification *verification, struct suite_report *report);

#endif
