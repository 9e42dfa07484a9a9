#include "base/map.h"

#include <stdint.h>
#include <string.h>

/* A tree in which two bits of the key's hash choose each branch, so it needs no rebalancing. */
struct map_node {
    struct map_node *children[4];
    const void *value;
    size_t size;
    char key[];
};

/* 64-bit FNV-1a, and one more round so that the last byte reaches the top bits too. */
static uint64_t hash_of(const unsigned char *key, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ key[i]) * UINT64_C(0x100000001b3);
    return (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

const void **map_slot_in(struct arena *arena, struct map *map, const void *key, size_t size)
{
    struct map_node **link = &map->root;

    for (uint64_t hash = hash_of(key, size); *link; hash <<= 2) {
        if ((*link)->size == size && memcmp((*link)->key, key, size) == 0)
            return &(*link)->value;
        link = &(*link)->children[hash >> 62];
    }
    *link = arena_alloc(arena, sizeof **link + size);
    if (!*link)
        return NULL;
    (*link)->size = size;
    memcpy((*link)->key, key, size);
    return &(*link)->value;
}

const void **map_slot(struct map *map, const void *key, size_t size)
{
    return map_slot_in(&map->own, map, key, size);
}

void map_clear(struct map *map)
{
    arena_clear(&map->own);
    map->root = NULL;
}
