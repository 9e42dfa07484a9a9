/* One part of a suite, and joining the parts' reports. */
#ifndef DRIVER_SUITE_SHARD_H
#define DRIVER_SUITE_SHARD_H

#include "driver/manifest/selection.h"

#define SHARD_FILE_PATTERN "shard-*-of-*.json"

struct shard {
    int index, count; /* The first is 1. `count` is 0 for a whole suite. */
    const char *run_id;
    const char *suite_hash; /* Of the manifest and the choice of benchmarks. */
    const char *selection;  /* Why they are not all of the manifest, or NULL. */
    size_t total;           /* Benchmarks in all the shards. */
};

extern const struct setting shard_settings[]; /* For a zeroed struct shard. */

/* Where its result goes in the results' folder. */
const char *shard_path(const struct shard *shard, const char *results);

/* Narrows an open suite to every `count`th benchmark, which may leave none. */
enum status shard_select(struct shard *shard, struct suite *suite, struct error *error);

/* The one that was given, or else Slurm's array job; or NULL. */
const char *shard_run_id(const struct shard *shard);

/* After shard_select: a word that only the shards of this run share. NULL without a run id. */
const char *shard_shared_id(const struct shard *shard);

/* Adds what `merge` needs. `problem`, if not NULL, is why it did not do all of its work. */
void shard_describe(const struct shard *shard, const struct suite *suite, const char *problem,
                    struct suite_report *report);

/*
 * merging.c. Each place is a shard's file, or a folder with such files in it or one level below.
 * `run_id`, unless NULL, is the one they must have. It is an error unless they are one whole run.
 */
void merge_shards(struct strings places, const char *run_id, struct suite_report *report);

/* The file itself, or the shards' results in a folder. */
struct strings shard_files_at(const char *place);

#endif
