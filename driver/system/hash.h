/* XXH128 in hexadecimal, as `xxhsum -H2` prints it. It detects accidents, not tampering. */
#ifndef DRIVER_SYSTEM_HASH_H
#define DRIVER_SYSTEM_HASH_H

#include <stdio.h>

#include "base/status.h"

#define HASH_NAME "xxh128"

/* Kept strings. */
const char *hash_text(const char *text);

/* Writes the bytes to `copy` as well, unless that is NULL. */
enum status hash_file(const char *path, FILE *copy, const char **hash, struct error *error);

#endif
