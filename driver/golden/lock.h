/* The lock file in a folder of goldens: each file's hash, and where it came from. */
#ifndef DRIVER_GOLDEN_LOCK_H
#define DRIVER_GOLDEN_LOCK_H

#include "base/map.h"
#include "driver/result/result.h"

struct locked_file {
    const char *key; /* Its path under the folder. Only an entry of the lock itself has one. */
    const char *hash;
    const struct provenance *provenance;
    struct locked_file *previous; /* The one that it replaced, */
    const char *kept_as;          /* which says its name in the folder of earlier files. */
    /* A golden and the lock cannot be replaced in one step, so meanwhile both versions are good. */
    struct locked_file *next;
};

struct lock {
    const char *algorithm;
    LIST_OF(struct locked_file) files;
    const char *folder, *path;
    struct strings blessed; /* The files that it held when it was opened, under the goldens. */
    struct map *positions;  /* Entries are found by what their paths resolve to. */
};

/* A folder without a lock file gets the nearest above that has files in it, or an empty lock. */
enum status lock_open(struct lock *lock, const char *folder, struct error *error);
enum status lock_save(const struct lock *lock, struct error *error);

/* The positions in `files` of the entries for this very name, or else for links to the same file.
 */
struct counts lock_find(const struct lock *lock, const char *path);

/* The paths of the entries in and below a folder, whether or not the files are still there. */
struct strings lock_files_within(const struct lock *lock, const char *folder);

/* The same for all that replacing the file would change. Adds an entry if this name has none. */
struct counts lock_entries_to_replace(struct lock *lock, const char *path);

/* The entry itself or its `next`, whichever has this hash, or else NULL. */
struct locked_file *lock_version(struct locked_file *entry, const char *hash);

/*
 * Makes the check an error unless the golden, or each locked file in it if it is a folder, is the
 * one that was blessed. Adds the provenance.
 */
void lock_check(const struct lock *lock, const char *golden, struct check_report *check);

#endif
