/* What `verify` and `run` do, from the manifest to the reports. */
#ifndef DRIVER_SUITE_SUITE_COMMAND_H
#define DRIVER_SUITE_SUITE_COMMAND_H

#include "driver/options/arguments.h"
#include "driver/report/publish.h"
#include "driver/run/runner.h"
#include "driver/suite/shard.h"
#include "driver/suite/verification.h"

/* Zero-initialise, then apply settings. */
struct night {
    struct suite suite;
    struct manifest whole; /* The benchmarks of all the shards. */
    struct verification verification;
    struct shard shard;
    struct publication publication;
    const struct runner *runner; /* NULL to verify only. */
};

/* The option groups of a struct usage. */
#define NIGHT_OPTIONS(night)                                                                       \
    {"Suite", suite_settings, &(night).suite},                                                     \
        {NULL, verification_settings, &(night).verification},                                      \
        {NULL, freshness_settings, &(night).verification.freshness},                               \
        {NULL, shard_settings, &(night).shard},                                                    \
    {                                                                                              \
        "Reports", publication_settings, &(night).publication                                      \
    }

/* `usage` has the options for `night`, and one operand: the manifest. Returns the exit code. */
enum verdict night_command(struct night *night, const struct usage *usage, int argc, char **argv);

#endif
