#include "compare/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 16384
};

struct arena_page {
    struct arena_page *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    struct arena_page *page = arena->pages;

    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!page || page->size - page->used < size) {
        size_t page_size = size > PAGE_BYTES ? size : PAGE_BYTES;

        page = calloc(1, sizeof *page + page_size);
        if (!page)
            return NULL;
        page->next = arena->pages;
        page->size = page_size;
        arena->pages = page;
    }
    page->used += size;
    return page->bytes + page->used - size;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size + 1);

    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    char *copy = arena_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}

void arena_clear(struct arena *arena)
{
    while (arena->pages) {
        struct arena_page *page = arena->pages;

        arena->pages = page->next;
        free(page);
    }
}
