/* Carries out a request: opens both files, compares them, and describes the result as JSON. */
#ifndef DRIVER_CHECK_CHECK_H
#define DRIVER_CHECK_CHECK_H

#include "driver/options/request.h"
#include "driver/system/json.h"

/* Begins the reason when the golden is at fault. */
#define BAD_GOLDEN "bad golden: "

/*
 * The engine for one of `sharers` processes that work at once. SIMVERIFY_ISA forces its kernels.
 * Starts no thread, so the caller may still fork.
 */
enum status check_engine(int sharers, struct engine *engine, struct error *error);

/* The document that `simverify diff --json` prints, without "version". */
json_t *check_run(const struct request *request, const struct engine *engine);

/* The same for a check that could not be made. `request` may lack its paths. */
json_t *check_error(const struct request *request, const char *reason);

#endif
