/* XXH128 in hexadecimal, as `xxhsum -H2` prints it. It detects accidents, not tampering. */
#ifndef DRIVER_SYSTEM_HASH_H
#define DRIVER_SYSTEM_HASH_H

#include <stdbool.h>
#include <stdio.h>

#include "base/status.h"

#define HASH_NAME "xxh128"

const char *hash_text(const char *text);

enum status hash_file(const char *path, const char **hash, struct error *error);

/* Whether the names differ in an ending such as ".gz". A copy is then stored as its name says. */
bool copy_is_repacked(const char *from, const char *to);

/* Of the bytes that a copy named `to` would hold. Writes them to `copy`, unless that is NULL. */
enum status hash_copy(const char *from, const char *to, FILE *copy, const char **hash,
                      struct error *error);

#endif
