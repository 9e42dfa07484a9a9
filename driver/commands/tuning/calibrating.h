/* Calibrates every field of several runs. */
#ifndef DRIVER_COMMANDS_TUNING_CALIBRATING_H
#define DRIVER_COMMANDS_TUNING_CALIBRATING_H

#include "driver/options/request.h"
#include "driver/system/json.h"

struct calibrating {
    struct request request; /* How to read the runs, and which fields. */
    struct strings runs;
    double margin;
    struct engine engine;
};

/* The document that `simverify calibrate --json` prints, without "version". */
json_t *calibrating_run(const struct calibrating *calibrating);

#endif
