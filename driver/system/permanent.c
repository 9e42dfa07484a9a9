#include "driver/system/permanent.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "compare/compare.h"

static struct arena kept = {.is_forked_often = true};

void *must(void *memory)
{
    if (!memory) {
        fputs("simverify: out of memory\n", stderr);
        _Exit(VERDICT_ERROR);
    }
    return memory;
}

void *permanent_alloc(size_t size)
{
    return must(arena_alloc(&kept, size));
}

char *permanent_printf(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    must(length < 0 ? NULL : text);

    char *copy = must(arena_copy(&kept, text, (size_t)length));
    free(text);
    return copy;
}

void *permanent_grown(void *items, size_t count, size_t size)
{
    if (count == 0)
        return permanent_alloc(size);
    /* The capacity is always the next power of two. */
    return count & (count - 1) ? items
                               : memcpy(permanent_alloc(2 * count * size), items, count * size);
}

void strings_add(struct strings *list, const char *text)
{
    *PERMANENT_PUSH(list->items, list->count) = text;
}
