/* Calibrates every field of several runs. */
#ifndef DRIVER_TRUST_CALIBRATING_H
#define DRIVER_TRUST_CALIBRATING_H

#include "driver/request.h"
#include "driver/support/json.h"

struct calibrating {
    struct request request; /* How to read the runs, and which fields. */
    struct strings runs;
    double margin;
    struct engine engine;
};

/* The document that `simverify calibrate --json` prints, without "version". */
json_t *calibrating_run(const struct calibrating *calibrating);

#endif
