/* A map from byte strings to pointers. Zero-initialise; one thread at a time. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>

struct map {
    void *root;
};

/* The key's value, which is NULL for a new key. Returns NULL if memory runs out. */
const void **map_slot(struct map *map, const void *key, size_t size);

void map_clear(struct map *map);

#endif
