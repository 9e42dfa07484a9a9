/* Many small allocations with one lifetime. Zero-initialise; one thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/status.h"

struct arena {
    struct arena_page *pages;
};

/* Each returns NULL when memory runs out. New memory is zeroed. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size); /* Adds a NUL after it. */
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);

/* Frees everything. The arena can be used again. */
void arena_clear(struct arena *arena);

#endif
