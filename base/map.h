/* A map from byte strings to pointers. Zero-initialise; one thread at a time. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

struct map {
    struct map_node *root;
    struct arena own;
};

/* The key's value, which is NULL for a new key. It never moves. Returns NULL if memory runs out. */
const void **map_slot(struct map *map, const void *key, size_t size);

/* The same for a map that lives in `arena`, and so needs no map_clear. */
const void **map_slot_in(struct arena *arena, struct map *map, const void *key, size_t size);

void map_clear(struct map *map);

#endif
