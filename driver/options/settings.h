/*
 * What the user can ask for. One table of settings serves flags (--cap-abs 1), manifest keys
 * (cap_abs: 1) and --help: a row names a setter and the member that it fills in. arguments.h reads
 * a command line with such tables, and request.h has those of one comparison.
 */
#ifndef DRIVER_OPTIONS_SETTINGS_H
#define DRIVER_OPTIONS_SETTINGS_H

#include <stddef.h>

#include "compare/rule/policy.h"

enum {
    MAX_REPEATS = 1024
};

/* What it means to give a setting several values, as a manifest's list or by repeating a flag. */
enum list_use {
    LIST_REFUSED,
    LIST_REPEATS, /* All count. So they do for any setting with to_strings. */
    LIST_OF_SIZES,
    LIST_LAST_WINS /* For flags that a wrapper gives defaults for, and its user overrides. */
};

/* Tables end with a zeroed entry. */
struct setting {
    const char *key;
    const char *value_name; /* NULL for a switch. */
    const char *help;
    /* `slot` is `offset` bytes into `target`. The text outlives it. Messages omit the key. */
    enum status (*set)(void *target, void *slot, const char *text, struct error *error);
    size_t offset;
    enum list_use list;
    char letter; /* A short flag, or 0. */
};

#define SETTER(name)                                                                               \
    enum status name(void *target, void *slot, const char *text, struct error *error)

SETTER(to_text);     /* const char * */
SETTER(to_switch);   /* bool */
SETTER(to_strings);  /* struct strings; may be repeated. */
SETTER(to_amount);   /* double: finite, and not negative. */
SETTER(to_positive); /* int: 1 or more. */
SETTER(to_moment);   /* int64_t: a date and time, seconds since 1970, an age, or a file's time. */
SETTER(to_time_limit);

/* Each is 0 unless it is given. */
struct time_limit {
    double seconds;
    double multiple; /* Of the benchmark's last good time. */
};

/* A whole number up to 2^53, as in "12" or "1e3". */
enum status parse_whole(const char *text, double *number, struct error *error);

/* NULL if there is none. */
const struct setting *setting_find(const struct setting *table, const char *key);

/* The message begins with `label`. */
enum status setting_apply(const struct setting *setting, void *target, const char *label,
                          const char *text, struct error *error);

/* For a switch, a text or a list of texts: whether `target` has it. */
bool setting_is_given(const struct setting *setting, const void *target);

/* For example "--cap-abs". */
const char *setting_flag(const struct setting *setting);

#endif
