/* Looks up typedefs and structures in a kernel's OpenCL C source. */
#ifndef READERS_CAPTURE_OPENCL_TYPES_H
#define READERS_CAPTURE_OPENCL_TYPES_H

#include "readers/capture/element.h"

/*
 * `name` is as in "real" or "struct particle". False unless we are sure: the source is not
 * preprocessed, so each name on the way must have exactly one definition, and a plain one.
 */
bool opencl_type(const char *source, const char *name, struct element *element);

#endif
