/* A source over buffers that the caller keeps alive. */
#ifndef COMPARE_MODEL_MEMORY_H
#define COMPARE_MODEL_MEMORY_H

#include "compare/model/source.h"

/* Add fields with source_add_field; each one's `detail` points to its values. */
struct source *memory_source_new(const char *label);

#endif
