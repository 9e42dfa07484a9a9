#include "base/map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct keyed {
    const void *value;
    size_t size;
    char key[];
};

static int by_key(const void *left, const void *right)
{
    const struct keyed *first = left, *second = right;

    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return memcmp(first->key, second->key, first->size);
}

const void **map_slot(struct map *map, const void *key, size_t size)
{
    struct keyed *entry = calloc(1, sizeof *entry + size);

    if (!entry)
        return NULL;
    entry->size = size;
    memcpy(entry->key, key, size);

    struct keyed **found = tsearch(entry, &map->root, by_key);
    if (!found || *found != entry)
        free(entry);
    return found ? &(*found)->value : NULL; // NOLINT(clang-analyzer-unix.Malloc): the tree has it.
}

void map_clear(struct map *map)
{
    tdestroy(map->root, free);
    map->root = NULL;
}
