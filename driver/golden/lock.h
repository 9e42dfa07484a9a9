/* The lock file in a folder of goldens: each one's hash, and where it came from. */
#ifndef DRIVER_GOLDEN_LOCK_H
#define DRIVER_GOLDEN_LOCK_H

#include "driver/system/json.h"

#define LOCK_NAME "simverify.lock"

/*
 * A golden's entry has "hash" and "provenance". A golden and the lock cannot be replaced in one
 * step, so while `bless` works the entry also has "next", the same two for the coming golden.
 */
struct lock {
    const char *folder, *path;
    json_t *document;
};

/* A folder without a lock file gives an empty lock. lock_close it even if this fails. */
enum status lock_open(struct lock *lock, const char *folder, struct error *error);
enum status lock_save(const struct lock *lock, struct error *error);
void lock_close(struct lock *lock);

/* One spelling for "a/b", "./a/b" and "a//b", in valid UTF-8. Kept. */
const char *lock_key(const char *golden);

/* `golden` is a path under the folder. NULL if it is not locked. */
json_t *lock_entry(const struct lock *lock, const char *golden);
void lock_set(struct lock *lock, const char *golden, json_t *entry); /* Takes the entry. */

/* The entry itself or its "next", whichever has this hash, or else NULL. */
json_t *lock_version(json_t *entry, const char *hash);

/* Fails if the golden is not the one that was blessed. `*version` is NULL if it is not locked. */
enum status lock_check(const struct lock *lock, const char *golden, json_t **version,
                       struct error *error);

#endif
