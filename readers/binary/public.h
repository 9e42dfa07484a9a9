/* Turns what the public headers describe into the core's terms. */
#ifndef READERS_BINARY_PUBLIC_H
#define READERS_BINARY_PUBLIC_H

#include "compare/model/source.h"
#include "simverify.h"

/* Sets the field's type and shape, which borrows `dims`. */
enum status public_field(simverify_type type, int rank, const size_t *shape,
                         uint64_t dims[MAX_RANK], struct field *field, struct error *error);

#endif
