#include "driver/system/moment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "driver/system/files.h"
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

/* Local time, unless it names a zone. */
static bool parse_date(const char *text, double *seconds)
{
    static const char *const formats[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S",
                                          "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"};

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm date = {.tm_isdst = -1}, zone = {0};
        char *rest = strptime(text, formats[i], &date);

        if (!rest)
            continue;

        double fraction = *rest == '.' ? strtod(rest, &rest) : 0;
        bool is_local = !*rest;

        rest = is_local ? rest : strptime(rest, " %z", &zone);
        *seconds = fraction + (double)(is_local ? mktime(&date) : timegm(&date) - zone.tm_gmtoff);
        return rest && !*rest && date.tm_year >= 70; /* "26-12-25" would be the year 26. */
    }
    return false;
}

static bool parse_seconds(const char *text, double *seconds, struct error *error)
{
    if (parse_date(text, seconds))
        return true;
    /* A smaller bare number is more likely a date such as 20250301, which would check nothing. */
    if (to_amount(NULL, seconds, text + (text[0] == '@'), error) == STATUS_OK)
        return text[0] == '@' || *seconds >= 1e8;
    if (to_seconds(NULL, seconds, text, error) != STATUS_OK)
        return false;
    *seconds = (double)time(NULL) - *seconds;
    return true;
}

SETTER(to_moment)
{
    int64_t *moment = slot;
    double seconds;

    (void)target;
    if (parse_seconds(text, &seconds, error))
        *moment = (int64_t)(fmax(0, fmin(seconds, 9e9)) * (long double)NANOSECONDS);
    else if ((*moment = modified_at(text)) < 0)
        return TROUBLE(error,
                       "expected a time such as 2025-03-01T22:00, @1740866400 or 12h (ago), or a "
                       "file that exists, found \"%s\"",
                       text);
    *moment += *moment == 0; /* 0 stands for no time at all. */
    return STATUS_OK;
}
