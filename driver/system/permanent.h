/*
 * The driver's view of the operating system: memory, paths, files, time and the terminal.
 *
 * A command is short-lived, so the driver never frees: its lists, its results and every string that
 * it returns as `const char *` are in the permanent memory declared here. Running out ends the
 * process with the exit code of "error".
 */
#ifndef DRIVER_SYSTEM_PERMANENT_H
#define DRIVER_SYSTEM_PERMANENT_H

#include <stdbool.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/status.h"
#include "base/strings.h"

#define NEVER_NULL __attribute__((returns_nonnull))

/* Returns `memory`, unless it is NULL. */
void *must(void *memory) NEVER_NULL;

void *permanent_alloc(size_t size) NEVER_NULL; /* Zeroed. */
void *permanent_copy(const void *data, size_t size) NEVER_NULL;
char *permanent_printf(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;
const char *permanent_text(const char *text); /* NULL gives NULL. */
const char *text_or_null(const char *text);   /* The same, but so does "". */

#define NEW(type, ...) ((type *)permanent_copy(&(type){__VA_ARGS__}, sizeof(type)))

/* A zeroed array to which PERMANENT_PUSH can add. */
void *permanent_array(size_t count, size_t size) NEVER_NULL;

/* An array that may get long grows on the heap, which leaves no copies behind, and then moves. */
void *heap_grown(void *items, size_t count, size_t size) NEVER_NULL; /* Room for one more. */
void *permanent_moved(void *items, size_t count, size_t size) NEVER_NULL;

/* Adds a zeroed item to an array that starts as NULL, and gives its address. */
#define PERMANENT_PUSH(items, count)                                                               \
    ((items) = permanent_grown((items), (count), sizeof *(items)), &(items)[(count)++])
void *permanent_grown(void *items, size_t count, size_t size) NEVER_NULL;

/* For any struct with `items` and `count`. EACH declares `item`, a pointer to each in turn. */
#define PUSH(list) PERMANENT_PUSH((list).items, (list).count)
#define EACH(item, list)                                                                           \
    for (__typeof__(&*(list).items) item = (list).items; /* NOLINT(bugprone-macro-parentheses) */  \
         (item) && (item) < (list).items + (list).count; (item)++)

void strings_add(struct strings *list, const char *text);
bool strings_have(struct strings list, const char *text);
const char *strings_joined(struct strings list, const char *separator) NEVER_NULL;

/* The value under a name, which is NULL for a new one. Such a map is never cleared. */
const void **map_named(struct map *map, const char *name) NEVER_NULL;

/* Either may be NULL, and then equals only NULL. */
bool same_text(const char *text, const char *other);

/* Whether `part` is in `text`. NULL is in anything. */
bool text_holds(const char *text, const char *part);

#endif
