/* Output files. Each function that fails says why on standard error. */
#ifndef SAMPLES_OUTPUT_H
#define SAMPLES_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

FILE *open_output(const char *path);

/* Also fails if any earlier write to `file` did, so callers need not check each one. */
bool close_output(FILE *file, const char *path);

/* Writes `rank` dimensions, then the values. */
bool write_raw(const char *path, const uint32_t *shape, size_t rank, const void *values,
               size_t value_bytes);

#endif
