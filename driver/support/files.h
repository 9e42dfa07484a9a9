/* Paths, and files that are written whole or not at all. */
#ifndef DRIVER_SUPPORT_FILES_H
#define DRIVER_SUPPORT_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "compare/status.h"

/* Kept strings. An absolute `path` stands alone. */
const char *path_join(const char *folder, const char *path);
const char *path_folder(const char *path);
const char *path_name(const char *path);     /* Its last part. */
const char *path_absolute(const char *path); /* With links resolved, as far as it exists. */

/* Whether both exist and are one file, by any names. */
bool same_file(const char *path, const char *other);

/* Like mkdir -p. */
enum status make_folders(const char *path, struct error *error);

/* Writes beside `path`, then renames. "-" is standard output. */
enum status file_save(const char *path, void (*write)(FILE *out, const void *content),
                      const void *content, struct error *error);

/* Makes the folder and keeps other simverify processes out of it until this one ends. */
enum status folder_claim(const char *path, struct error *error);

#endif
