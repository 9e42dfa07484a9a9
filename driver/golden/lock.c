#include "driver/golden/lock.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/check/check.h"
#include "driver/system/document.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static bool has_hash(const json_t *version)
{
    return get_text(version, "hash")[0];
}

enum status lock_open(struct lock *lock, const char *folder, struct error *error)
{
    const char *golden;
    json_t *entry;

    *lock = (struct lock){folder, path_join(folder, LOCK_NAME)};
    if (lstat(lock->path, &(struct stat){0}) != 0 && (errno == ENOENT || errno == ENOTDIR)) {
        lock->document = json_document(json_pack("{s:s,s:{}}", "algorithm", HASH_NAME, "goldens"));
        return STATUS_OK;
    }
    TRY(document_load(lock->path, "a lock file", &lock->document, error));

    json_t *goldens = json_object_get(lock->document, "goldens");
    if (strcmp(get_text(lock->document, "algorithm"), HASH_NAME) != 0 || !json_is_object(goldens))
        return TROUBLE(error, "%s: expected a lock file, with \"goldens\" hashed by " HASH_NAME,
                       lock->path);
    json_object_foreach (goldens, golden, entry)
        if (!has_hash(entry) && !has_hash(json_object_get(entry, "next")))
            return TROUBLE(error, "%s: the entry for %s has no \"hash\"", lock->path, golden);
    return STATUS_OK;
}

enum status lock_save(const struct lock *lock, struct error *error)
{
    return json_save(lock->document, lock->path, error);
}

void lock_close(struct lock *lock)
{
    json_decref(lock->document);
    lock->document = NULL;
}

const char *lock_key(const char *golden)
{
    char *escaped = text_escaped(golden, true), *rest = escaped;
    const char *key = golden[0] == '/' ? "/" : "";

    for (const char *part; (part = strsep(&rest, "/"));)
        if (part[0] && strcmp(part, ".") != 0)
            key = path_join(key, permanent_printf("%s", part));
    free(escaped);
    return key;
}

json_t *lock_entry(const struct lock *lock, const char *golden)
{
    return json_object_get(json_object_get(lock->document, "goldens"), lock_key(golden));
}

void lock_set(struct lock *lock, const char *golden, json_t *entry)
{
    json_object_set_new(json_object_get(lock->document, "goldens"), lock_key(golden), entry);
}

json_t *lock_version(json_t *entry, const char *hash)
{
    json_t *next = json_object_get(entry, "next");

    if (next && strcmp(get_text(next, "hash"), hash) == 0)
        return next;
    return entry && strcmp(get_text(entry, "hash"), hash) == 0 ? entry : NULL;
}

enum status lock_check(const struct lock *lock, const char *golden, json_t **version,
                       struct error *error)
{
    const char *path = path_join(lock->folder, golden), *hash;
    json_t *entry = lock_entry(lock, golden);

    *version = NULL;
    if (!entry)
        return STATUS_OK;
    if (hash_file(path, NULL, &hash, error) != STATUS_OK)
        return TROUBLE(error, BAD_GOLDEN "%s", error->message);
    *version = lock_version(entry, hash);
    if (*version || !has_hash(entry))
        return STATUS_OK;
    return TROUBLE(error,
                   BAD_GOLDEN "%s no longer matches its lock: %s has the hash %s, and the file "
                              "%s; restore the golden, or bless it again",
                   path, lock->path, get_text(entry, "hash"), hash);
}
