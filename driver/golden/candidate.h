/* Whether a benchmark's outputs are fit to be goldens, and what they would change. */
#ifndef DRIVER_GOLDEN_CANDIDATE_H
#define DRIVER_GOLDEN_CANDIDATE_H

#include "driver/run/run_status.h"

/*
 * A verdict, with "outputs" if it passed: for each, "hash", "golden_hash" if there is a golden, and
 * "change" in words; "is_kept" if the golden lies outside `folder` and stays. Also "command" and
 * "device" where the run tells them.
 */
json_t *candidate_examine(const struct run_status *run, const char *folder, bool allow_nan,
                          const struct engine *engine);

#endif
