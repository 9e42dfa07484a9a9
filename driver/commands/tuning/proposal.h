/* A calibration as lines for a manifest. All that is not a key is a comment. */
#ifndef DRIVER_COMMANDS_TUNING_PROPOSAL_H
#define DRIVER_COMMANDS_TUNING_PROPOSAL_H

#include <stdio.h>

#include "driver/system/json.h"

void proposal_print(FILE *out, const json_t *calibration);

#endif
