/* The raw reader's two descriptions: a type, or a layout such as "u32 n; f32 x[n]". */
#ifndef READERS_BINARY_RAW_H
#define READERS_BINARY_RAW_H

#include "base/status.h"
#include "compare/model/dtype.h"

struct raw_type {
    enum dtype type;
    bool is_complex;
    bool big_endian; /* Changed only by a name that ends in "be" or "le". */
};

enum status raw_type_parse(const char *name, struct raw_type *type, struct error *error);

/* Checks a layout's syntax without a file. */
enum status raw_layout_check(const char *layout, struct error *error);

#endif
