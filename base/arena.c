#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 16 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    HUGE_PAGES_AT_ONCE = 16
};

struct arena_page {
    struct arena_page *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static struct arena_page *add_page(struct arena *arena, size_t needed)
{
    bool is_huge = arena->is_forked_often && arena->total > HUGE_PAGE_BYTES;
    size_t usual = is_huge ? HUGE_PAGES_AT_ONCE * HUGE_PAGE_BYTES : PAGE_BYTES;
    size_t size = needed > usual ? needed : usual;
    struct arena_page *page = calloc(1, sizeof *page + size);

    if (!page)
        return NULL;
    if (is_huge) {
        page->used = -(uintptr_t)page->bytes % HUGE_PAGE_BYTES;
        madvise(page->bytes + page->used, size - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
        page->used = size - page->used < needed ? 0 : page->used;
    }
    page->next = arena->pages;
    page->size = size;
    arena->total += size;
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
    arena->total = 0;
}
