/* Keeps each run from writing over a golden, or over another run's files. */
#ifndef DRIVER_RUN_PATH_CONFLICTS_H
#define DRIVER_RUN_PATH_CONFLICTS_H

#include "driver/manifest/manifest.h"

/* `against`, unless NULL, is the folder of the run that stands in for the goldens. */
enum status check_path_conflicts(const struct manifest *manifest, const char *outputs,
                                 const char *against, struct error *error);

#endif
