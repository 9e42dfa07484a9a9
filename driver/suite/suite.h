/*
 * A whole suite, from its manifest to its report. suite_judge runs the commands if asked to, judges
 * each benchmark (verification.h), sets the results against earlier reports (history.h), and gives
 * the one verdict and the list of problems (summary.h). shard.h splits this work and joins it.
 */
#ifndef DRIVER_SUITE_SUITE_H
#define DRIVER_SUITE_SUITE_H

#include "driver/run/runner.h"
#include "driver/suite/shard.h"
#include "driver/suite/verification.h"

/* Zero-initialise, apply settings, and call suite_prepare. */
struct suite_job {
    struct verification verification;
    struct shard shard;
    const struct runner *runner; /* NULL to verify only. */
    struct manifest whole;       /* The benchmarks of all the shards. */
};

/* Reads the manifest, and chooses this process's benchmarks. */
enum status suite_prepare(struct suite_job *job, const char *manifest, struct error *error);

/* Lists the benchmarks in the report, and those that were judged even if it then fails. */
enum status suite_judge(struct suite_job *job, struct suite_report *report, struct error *error);

/* Fails if a file that the manifest's "runs" matches lies in no benchmark's directory. */
enum status check_all_listed(const struct suite *suite, struct error *error);

#endif
