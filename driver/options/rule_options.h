/* The settings of a tolerance: the same names as flags, in --field, and in a manifest. */
#ifndef DRIVER_OPTIONS_RULE_OPTIONS_H
#define DRIVER_OPTIONS_RULE_OPTIONS_H

#include "driver/options/settings.h"

extern const struct setting rule_settings[]; /* For a struct rule_options. */

/* Applies one of rule_settings, or "range". */
enum status override_set(struct override *override, const char *key, const char *text,
                         struct error *error);

/* Parses "PATTERN:key=value,key=value". */
enum status override_parse(const char *text, struct override *override, struct error *error);

#endif
