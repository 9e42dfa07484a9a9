/* Settings that are lengths of time, or points in it. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "driver/options/settings.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

static bool parse_duration(const char *text, const char *units, double *amount, int *unit)
{
    size_t length = strlen(text);

    *unit = length && strchr(units, text[length - 1]) ? text[--length] : 's';
    if (to_amount(NULL, amount, permanent_copy(text, length), &(struct error){0}) != STATUS_OK)
        return false;
    *amount *= *unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1;
    return *amount > 0;
}

SETTER(to_time_limit)
{
    struct time_limit *limit = slot;
    char *rest = permanent_printf("%s", text);

    (void)target;
    *limit = (struct time_limit){0};
    for (const char *part; (part = strsep(&rest, ","));) {
        double amount;
        int unit;
        bool is_valid = parse_duration(part, "smhx", &amount, &unit);
        double *member = unit == 'x' ? &limit->multiple : &limit->seconds;

        if (!is_valid || *member > 0 || (unit == 'x' && amount < 1))
            return TROUBLE(error,
                           "expected a time such as 90, 90s, 15m or 2h, a multiple of the last "
                           "good time such as 3x, or both as 3x,2h; found \"%s\"",
                           text);
        *member = amount;
    }
    return STATUS_OK;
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
    if (!parse_duration(text, "smh", seconds, &(int){0}))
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
