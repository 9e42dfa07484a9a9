#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAGE_BYTES = 1 << 10, /* Small, for a folder has an arena for each of its files. */
    PAGE_BYTES = 16 << 10
};

struct arena_page {
    struct arena_page *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static struct arena_page *add_page(struct arena *arena, size_t needed)
{
    size_t last = arena->pages ? arena->pages->size : FIRST_PAGE_BYTES / 2;
    size_t usual = last < PAGE_BYTES / 2 ? 2 * last : PAGE_BYTES;
    size_t size = needed > usual ? needed : usual;
    struct arena_page *page = calloc(1, sizeof *page + size);

    if (!page)
        return NULL;
    page->next = arena->pages;
    page->size = size;
    return arena->pages = page;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    struct arena_page *page = arena->pages;

    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!page || page->size - page->used < size)
        page = add_page(arena, size);
    if (!page)
        return NULL;
    page->used += size;
    return page->bytes + page->used - size;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size + 1);

    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);

    if (length < 0)
        return NULL;
    char *copy = arena_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_clear(struct arena *arena)
{
    while (arena->pages) {
        struct arena_page *page = arena->pages;

        arena->pages = page->next;
        free(page);
    }
}
