/* Points in time, as nanoseconds since 1970. */
#ifndef DRIVER_SYSTEM_MOMENT_H
#define DRIVER_SYSTEM_MOMENT_H

#include "driver/options/settings.h"

#define NANOSECONDS INT64_C(1000000000)

/* Seconds on a clock that never goes back. */
double seconds_now(void);

/* For example "2025-03-01T22:00:00Z". Kept. */
const char *moment_text(int64_t moment);

/* int64_t: an ISO date and time, seconds since 1970, an age such as 12h, or a file's time. */
SETTER(to_moment);

#endif
