/* Paths, and files that are written whole or not at all. */
#ifndef DRIVER_SYSTEM_FILES_H
#define DRIVER_SYSTEM_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "compare/rule/policy.h"

#define EARLIER_FOLDER "simverify-earlier"

/* Kept strings. An absolute `path` stands alone. */
const char *path_join(const char *folder, const char *path);
const char *path_folder(const char *path);
const char *path_name(const char *path);     /* Its last part. */
const char *path_absolute(const char *path); /* With links resolved, as far as it exists. */

/* Whether both exist and are one file, by any names. */
bool same_file(const char *path, const char *other);

/* Nanoseconds since 1970, or -1 if there is no such file. */
int64_t modified_at(const char *path);

/* Gives an unused name for keeping the file, in a folder beside it, and makes that folder. */
enum status earlier_name(const char *path, const char **name, struct error *error);

/* Like mkdir -p. */
enum status make_folders(const char *path, struct error *error);

/* Whether it is "-", or another name for standard output. Accepts NULL. */
bool is_standard_output(const char *path);

/* Fails if saving to `report` would replace `input`. Either may be NULL. */
enum status file_check_spared(const char *report, const char *input, struct error *error);

/* Writes beside `path`, then renames. */
enum status file_save(const char *path, void (*write)(FILE *out, const void *content),
                      const void *content, struct error *error);

/* Makes the folder and keeps other simverify processes out of it until this one ends. */
enum status folder_claim(const char *path, struct error *error);

/* From now on, claims admit other processes that called this too: the shards of a suite. */
void folder_claims_share(void);

#endif
