/* Judges a suite's benchmarks, each in a process of its own. */
#ifndef DRIVER_VERIFICATION_H
#define DRIVER_VERIFICATION_H

#include "driver/suite.h"
#include "driver/support/json.h"

/* `*results` gets an object a benchmark, in the manifest's order. */
enum status verification_run(const struct suite *suite, json_t **results, struct error *error);

#endif
