#include "driver/system/permanent.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "compare/compare.h"

static struct arena permanent;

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
    return must(arena_alloc(&permanent, size));
}

void *permanent_copy(const void *data, size_t size)
{
    return must(arena_copy(&permanent, data, size));
}

char *permanent_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(&permanent, format, arguments);
    va_end(arguments);
    return must(text);
}

const char *permanent_text(const char *text)
{
    return text ? permanent_copy(text, strlen(text)) : NULL;
}

const char *text_or_null(const char *text)
{
    return text && text[0] ? permanent_text(text) : NULL;
}

/* An array's capacity is always the next power of two, so it need not be stored. */
void *permanent_array(size_t count, size_t size)
{
    size_t capacity = count > 0;

    while (capacity < count)
        capacity *= 2;
    return permanent_alloc(capacity * size);
}

void *heap_grown(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : must(reallocarray(items, count ? 2 * count : 1, size));
}

void *permanent_moved(void *items, size_t count, size_t size)
{
    void *moved = permanent_array(count, size);

    if (items)
        memcpy(moved, items, count * size);
    free(items);
    return moved;
}

void *permanent_grown(void *items, size_t count, size_t size)
{
    if (count == 0)
        return permanent_alloc(size);
    return count & (count - 1) ? items
                               : memcpy(permanent_alloc(2 * count * size), items, count * size);
}

void strings_add(struct strings *list, const char *text)
{
    *PUSH(*list) = text;
}

bool strings_have(struct strings list, const char *text)
{
    EACH (item, list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

const char *strings_joined(struct strings list, const char *separator)
{
    size_t size = 1;

    EACH (item, list)
        size += strlen(*item) + strlen(separator);

    char *joined = permanent_alloc(size), *end = joined;
    EACH (item, list)
        end = stpcpy(item == list.items ? end : stpcpy(end, separator), *item);
    return joined;
}

const void **map_named(struct map *map, const char *name)
{
    return must((void *)map_slot_in(&permanent, map, name, strlen(name)));
}

bool same_text(const char *text, const char *other)
{
    return text && other ? strcmp(text, other) == 0 : text == other;
}

bool text_holds(const char *text, const char *part)
{
    return !part || (text && strstr(text, part));
}
