/* Keeps benchmarks' files apart from the goldens, and from each other's. */
#ifndef DRIVER_RUN_PATH_CONFLICTS_H
#define DRIVER_RUN_PATH_CONFLICTS_H

#include "base/map.h"
#include "driver/manifest/selection.h"

/* Before a run. `against`, unless NULL, is the folder of the run that stands in for the goldens. */
enum status check_path_conflicts(const struct suite *suite, const struct manifest *running,
                                 const char *against, struct error *error);

/* After one. Maps the name of each benchmark that another's file would vouch for to the reason. */
struct map *find_shared_files(const struct suite *suite);

#endif
