/* A calibration as lines for a manifest. All that is not a key is a comment. */
#ifndef DRIVER_TRUST_PROPOSAL_H
#define DRIVER_TRUST_PROPOSAL_H

#include <stdio.h>

#include "driver/support/json.h"

void proposal_print(FILE *out, const json_t *calibration);

#endif
