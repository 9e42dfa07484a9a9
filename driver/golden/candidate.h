/* Whether a benchmark's outputs are fit to be goldens, and what they would change. */
#ifndef DRIVER_GOLDEN_CANDIDATE_H
#define DRIVER_GOLDEN_CANDIDATE_H

#include "driver/golden/lock.h"
#include "driver/run/run_status.h"

/* An output has one of these for each file behind it. */
struct candidate_file {
    const char *golden;
    const char *output, *hash; /* NULL for a file in a golden folder that the output lacks. */
    const char *golden_hash;   /* Of the file there now, or NULL. */
    const char *change;        /* In words, or NULL. */
    bool is_kept;              /* The golden lies outside the goldens' folder, and stays. */
};

struct candidate {
    struct judgement judgement;
    LIST_OF(struct candidate_file) files;
    const char *command, *device; /* Where the run tells them. */
};

extern const struct schema candidate_schema;

struct examination {
    const char *goldens; /* Their folder. */
    bool allow_nan;
    const struct engine *engine;
    const struct lock *lock;
};

void candidate_examine(struct run_status *run, const struct examination *examination,
                       struct candidate *candidate);

#endif
