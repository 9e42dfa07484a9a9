/* Named settings, given as flags (--cap-abs 1) or as manifest keys (cap_abs: 1). */
#ifndef DRIVER_OPTIONS_SETTINGS_H
#define DRIVER_OPTIONS_SETTINGS_H

#include <stddef.h>

#include "compare/rule/policy.h"

enum {
    MAX_REPEATS = 1024
};

/* What a manifest's list means for a setting. */
enum list_use {
    LIST_REFUSED,
    LIST_REPEATS,
    LIST_OF_SIZES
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
SETTER(to_seconds);  /* double: above 0, with an optional s, m or h. */

/* A whole number up to 2^53, as in "12" or "1e3". */
enum status parse_whole(const char *text, double *number, struct error *error);

/* NULL if there is none. */
const struct setting *setting_find(const struct setting *table, const char *key);

/* The message begins with `label`. */
enum status setting_apply(const struct setting *setting, void *target, const char *label,
                          const char *text, struct error *error);

/* Whether the setting is a switch, and is off in `target`. */
bool setting_is_off(const struct setting *setting, const void *target);

/* For example "--cap-abs". Kept. */
const char *setting_flag(const struct setting *setting);

#endif
