/* Makes shell code fit to run under pipefail. */
#ifndef DRIVER_RUN_PIPELINES_H
#define DRIVER_RUN_PIPELINES_H

#include <stdbool.h>

/* Whether the code may hold a pipeline. */
bool has_pipeline(const char *code);

/*
 * `head`, `grep -q` and whatever reads from `yes` stop reading on purpose. Returns code in which
 * SIGPIPE is no failure of the stages before them, while any other exit code still is.
 */
const char *pipelines_allow_cuts(const char *code);

#endif
