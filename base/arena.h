/* Many small allocations with one lifetime. Zero-initialise; one thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>

#include "base/status.h"

struct arena {
    struct arena_page *pages;
    /* Optional. Once it is large, ask for huge pages, whose tables make a fork cheaper. */
    bool is_forked_often;
    size_t total;
};

/* Each returns NULL when memory runs out. New memory is zeroed. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size); /* Adds a NUL after it. */
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Frees everything. The arena can be used again. */
void arena_clear(struct arena *arena);

#endif
