/* Readers from outside the tree: see include/simverify_reader.h. */
#ifndef READERS_BINARY_PLUGIN_H
#define READERS_BINARY_PLUGIN_H

#include "readers/interface/interface.h"

/* Whether a reader's name is the path of a shared object. */
bool plugin_is_named(const char *name);

/* The shared object stays loaded, and the reader lives in `arena`. */
enum status plugin_load(const char *path, struct arena *arena, const struct reader **reader,
                        struct error *error);

#endif
