/* Paths, files' times and identities, and folders. */
#ifndef DRIVER_SYSTEM_FILES_H
#define DRIVER_SYSTEM_FILES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/own_files.h"
#include "base/status.h"

const char *path_join(const char *folder, const char *path); /* An absolute `path` stands alone. */
const char *path_folder(const char *path);
bool path_is_top(const char *path);      /* Where a walk up by path_folder ends. */
const char *path_name(const char *path); /* Its last part. */

/* Three ways to make a path absolute. */
const char *path_in_full(const char *path);  /* As it is spelt. */
const char *path_absolute(const char *path); /* With links resolved, as far as it exists. */
const char *path_of_entry(const char *path); /* The same, but for a link at its end. */

/* The rest of `path` after `folder`: "" for the folder itself, and NULL if it lies elsewhere. */
const char *path_within(const char *folder, const char *path);

/* A key that is the same for every name of one file, whether or not it exists yet. */
const char *file_identity(const char *path);

/* Whether both exist and are one file, by any names. */
bool same_file(const char *path, const char *other);

/* Whether it is "-", or another name for it. */
bool is_standard_output(const char *path);

/* A file that cannot be reached is not absent: trying to read it gives the reason. */
bool is_absent(const char *path);
bool is_folder(const char *path);

/* Nanoseconds since 1970, or -1 if there is no such file. */
int64_t modified_at(const char *path);

/* Gives an unused name for keeping the file, in EARLIER_FOLDER beside it, and makes that folder. */
enum status earlier_name(const char *path, const char **name, struct error *error);

/* Renames a file or a folder to such a name. */
enum status move_aside(const char *path, const char **kept, struct error *error);

/* Like mkdir -p. */
enum status make_folders(const char *path, struct error *error);

/* Makes the folder and keeps other simverify processes out of it until this one ends. */
enum status folder_claim(const char *path, struct error *error);

/* From now on, claims admit other processes that called this too: the shards of a suite. */
void folder_claims_share(void);

#endif
