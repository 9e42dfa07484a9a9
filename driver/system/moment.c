#include "driver/system/moment.h"

#include <time.h>
#include <unistd.h>

#include "driver/system/permanent.h"

double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

const char *moment_text(int64_t moment)
{
    time_t seconds = (time_t)(moment / NANOSECONDS);
    char text[32];

    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &(struct tm){0}));
    return permanent_printf("%s", text);
}

int64_t moment_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NANOSECONDS + now.tv_nsec;
}

const char *host_name(void)
{
    char name[256] = "";

    gethostname(name, sizeof name - 1);
    return permanent_text(name);
}
