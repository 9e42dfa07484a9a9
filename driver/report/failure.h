/* The part of an HTML report about one benchmark that did not pass. */
#ifndef DRIVER_REPORT_FAILURE_H
#define DRIVER_REPORT_FAILURE_H

#include <stdio.h>

#include "driver/system/json.h"

/* `*room` is how many more pictures and log tails the page may show. This takes from it. */
void failure_put(FILE *out, const json_t *benchmark, size_t *room);

#endif
