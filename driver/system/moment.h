/* When and where this is. A moment is in nanoseconds since 1970. */
#ifndef DRIVER_SYSTEM_MOMENT_H
#define DRIVER_SYSTEM_MOMENT_H

#include <stdint.h>

#define NANOSECONDS INT64_C(1000000000)

/* Seconds on a clock that never goes back. */
double seconds_now(void);

/* For example "2025-03-01T22:00:00Z". */
const char *moment_text(int64_t moment);

int64_t moment_now(void);

const char *host_name(void);

#endif
