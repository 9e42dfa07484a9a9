/* Turns nodes into fields. */
#ifndef READERS_HDF5_FIELDS_H
#define READERS_HDF5_FIELDS_H

#include "readers/hdf5/catalog.h"

/* Adds the node's fields, whose names begin with `name`. `flaw` is borrowed, and may be NULL. */
enum status hdf5_add_fields(struct source *source, struct hdf5_node *node, const char *name,
                            const char *flaw, struct error *error);

/* Fields of numbers wider than the core's become exact bit patterns, unless all values fit. */
enum status hdf5_settle_wide_fields(struct source *source, struct error *error);

#endif
