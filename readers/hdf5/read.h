/* Reads a box of a field: finds its records by the cheapest route, and picks the leaf from them. */
#ifndef READERS_HDF5_READ_H
#define READERS_HDF5_READ_H

#include "compare/model/source.h"

enum status hdf5_read_box(struct source *source, const struct field *field, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error);

#endif
