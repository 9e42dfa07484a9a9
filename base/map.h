/* A map from byte strings to pointers. Zero-initialise; one thread at a time. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>

struct table {
    void *root;
};

/* The key's value, which is NULL for a new key. Returns NULL if memory runs out. */
const void **table_slot(struct table *table, const void *key, size_t size);

void table_clear(struct table *table);

#endif
