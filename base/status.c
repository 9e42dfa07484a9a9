#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_NONE] = "none",
    [CAUSE_MISSING] = "missing",
    [CAUSE_STALE] = "stale",
    [CAUSE_MALFORMED] = "malformed",
    [CAUSE_STRUCTURE] = "structure",
    [CAUSE_VALUES] = "values",
    [CAUSE_SUM] = "sum",
    [CAUSE_STOPPED_EARLY] = "stopped-early",
    [CAUSE_DEADLOCK] = "deadlock",
    [CAUSE_CRASHED] = "crashed",
    [CAUSE_SELF_CHECK_FAILED] = "self-check-failed",
    [CAUSE_NO_SELF_CHECK] = "no-self-check",
    [CAUSE_BAD_GOLDEN] = "bad-golden",
    [CAUSE_SETUP] = "setup",
};

void error_set(struct error *error, enum cause cause, const char *format, ...)
{
    char message[MESSAGE_SIZE]; /* The old message may be one of the arguments. */
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->cause = cause;
    error->source = NULL;
}

void append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
