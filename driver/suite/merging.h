/* Joins the shards' results into the report that one process would have given. */
#ifndef DRIVER_SUITE_MERGING_H
#define DRIVER_SUITE_MERGING_H

#include "driver/system/json.h"

/*
 * Each place is a shard's file, or a folder with such files in it or one level below. `run_id`,
 * unless NULL, is the one they must have. The report is an error unless they are one whole run.
 */
json_t *merge_shards(const struct strings *places, const char *run_id);

/* The file itself, or the shards' results in a folder. */
struct strings shard_files_at(const char *place);

#endif
