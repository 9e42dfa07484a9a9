/* One part of a suite, and what its report says about the whole, for `merge`. */
#ifndef DRIVER_SUITE_SHARD_H
#define DRIVER_SUITE_SHARD_H

#include "driver/manifest/selection.h"
#include "driver/system/json.h"

#define SHARD_FILE_PATTERN "shard-*-of-*.json"

struct shard {
    int index, count; /* The first is 1. `count` is 0 for a whole suite. */
    const char *run_id;
    const char *suite_hash; /* Of the manifest and the choice of benchmarks. */
    size_t total;           /* Benchmarks in all the shards. */
};

extern const struct setting shard_settings[]; /* For a zeroed struct shard. */

/* Where its result goes in the results' folder. Kept. */
const char *shard_path(const struct shard *shard, const char *results);

/* Narrows an open suite to every `count`th benchmark, which may leave none. */
enum status shard_select(struct shard *shard, struct suite *suite, struct error *error);

/* After shard_select: a word that only the shards of this run share. NULL without a run id. */
const char *shard_night(const struct shard *shard);

/* Adds "shard" to the report. `problem`, if not NULL, is why it did not do all of its work. */
void shard_describe(const struct shard *shard, const struct suite *suite, const char *problem,
                    json_t *report);

#endif
