/* Lists the objects and attributes of a source, and adds their fields. */
#ifndef READERS_HDF5_WALK_H
#define READERS_HDF5_WALK_H

#include "readers/hdf5/catalog.h"

/* Needs the HDF5 lock. `file` must be held. */
enum status hdf5_walk(struct hdf5_source *hdf5, struct hdf5_file *file,
                      const struct hdf5_scope *scope, struct error *error);

#endif
