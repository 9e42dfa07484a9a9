/* Memory for the driver. Running out of it ends the process with the exit code of "error". */
#ifndef DRIVER_SYSTEM_PERMANENT_H
#define DRIVER_SYSTEM_PERMANENT_H

#include "base/status.h"
#include "base/strings.h"

/* Returns `memory`, unless it is NULL. */
void *must(void *memory) __attribute__((returns_nonnull));

/* These last as long as the process: for what the command line and the manifest say. */
void *permanent_alloc(size_t size) __attribute__((returns_nonnull)); /* Zeroed. */
char *permanent_printf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Makes room for one more in an array that only PERMANENT_PUSH has filled. */
void *permanent_grown(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds a zeroed item to the array and gives its address. */
#define PERMANENT_PUSH(items, count)                                                               \
    ((items) = permanent_grown((items), (count), sizeof *(items)), &(items)[(count)++])

void strings_add(struct strings *list, const char *text);

#endif
