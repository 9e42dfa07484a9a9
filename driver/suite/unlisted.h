/* A launcher may have run more than the manifest lists, and nobody would see those runs fail. */
#ifndef DRIVER_SUITE_UNLISTED_H
#define DRIVER_SUITE_UNLISTED_H

#include "driver/manifest/selection.h"

/* Fails if a file that the manifest's "runs" matches lies in no benchmark's directory. */
enum status check_all_listed(const struct suite *suite, struct error *error);

#endif
