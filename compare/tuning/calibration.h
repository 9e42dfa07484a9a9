/* Finds the tolerance that one field needs, from several runs that are all trusted. */
#ifndef COMPARE_TUNING_CALIBRATION_H
#define COMPARE_TUNING_CALIBRATION_H

#include "compare/scan/pair.h"

enum {
    MAX_RUNS = 32, /* Every run is compared with every other. */
    MIN_RUNS_TO_LEAVE_ONE_OUT = 3
};

struct runs_of_field {
    struct view views[MAX_RUNS];
    size_t count;
    const struct shape *shape;
};

struct calibration {
    struct tolerance tolerance; /* `abs`, `rel` or both; exact if the runs are identical. */
    double whole[WHOLE_COUNT];  /* Above 0 where the reader's bound is too tight. */
    double largest_abs, largest_rel;
    const char *problem;      /* If not NULL, why no tolerance makes sense. A constant. */
    bool surprises[MAX_RUNS]; /* A tolerance made without this run would have failed it. */
};

/* Any of the runs can be the golden. The errors seen use at most 1 / `margin` of the tolerance. */
enum status calibrate_field(const struct runs_of_field *runs, double margin,
                            const struct engine *engine, struct calibration *calibration,
                            struct error *error);

#endif
