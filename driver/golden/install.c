#include "driver/golden/install.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

/* The name is fixed, so that the next `bless` reuses what a killed one left. */
static const char *staged_name(const char *path)
{
    return path_join(path_folder(path),
                     permanent_printf(".simverify-%s", hash_text(path_name(path))));
}

static enum status stage(const char *source, const char *expected, const char *path,
                         struct error *error)
{
    const char *staged = staged_name(path), *hash = "";

    TRY(make_folders(path_folder(path), error));

    FILE *copy = fopen(staged, "we");
    if (!copy)
        return TROUBLE(error, "cannot write %s: %s", path, strerror(errno));

    enum status status = hash_file(source, copy, &hash, error);
    if (fflush(copy) != 0 || ferror(copy) || fsync(fileno(copy)) != 0)
        status = TROUBLE(error, "cannot write %s: %s", path, strerror(errno));
    fclose(copy);
    if (status == STATUS_OK && strcmp(hash, expected) != 0)
        status = TROUBLE(error, "%s changed after it was checked; is its run still going?", source);
    if (status != STATUS_OK)
        unlink(staged);
    return status;
}

static enum status unstage(const char *path, struct error *error)
{
    if (rename(staged_name(path), path) != 0)
        return TROUBLE(error, "cannot replace %s: %s", path, strerror(errno));
    return STATUS_OK;
}

static bool changes_file(const struct replacement *replacement)
{
    return strcmp(replacement->hash, replacement->golden_hash) != 0;
}

static enum status keep_previous(const char *path, const char *hash, json_t *previous,
                                 struct error *error)
{
    const char *kept;

    TRY(earlier_name(path, &kept, error));
    set_text(previous, "kept_as", path_name(kept));
    if (linkat(AT_FDCWD, path, AT_FDCWD, kept, AT_SYMLINK_FOLLOW) == 0)
        return STATUS_OK;
    TRY(stage(path, hash, kept, error));
    return unstage(kept, error);
}

/* Afterwards the lock in memory accepts both the golden there now and the staged one. */
static enum status prepare(struct lock *lock, const struct replacement *replacement,
                           struct error *error)
{
    const char *path = path_join(lock->folder, replacement->golden);
    json_t *old = lock_entry(lock, replacement->golden);
    json_t *current = lock_version(old, replacement->golden_hash);
    json_t *entry = current ? json_copy(current) : old ? json_copy(old) : json_object();
    json_t *next =
        json_pack("{s:s,s:O}", "hash", replacement->hash, "provenance", replacement->provenance);

    json_object_set_new(entry, "next", next);
    json_object_set(next, "previous", json_object_get(current, "previous"));
    lock_set(lock, replacement->golden, entry);
    if (!changes_file(replacement))
        return STATUS_OK;
    TRY(stage(replacement->output, replacement->hash, path, error));
    if (!replacement->golden_hash[0])
        return STATUS_OK;

    json_t *previous = json_pack("{s:s}", "hash", replacement->golden_hash);
    json_object_set_new(next, "previous", previous);
    if (current)
        json_object_set(previous, "provenance", json_object_get(entry, "provenance"));
    return keep_previous(path, replacement->golden_hash, previous, error);
}

static enum status replace_all(struct lock *lock, const struct replacement *replacements,
                               size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(prepare(lock, &replacements[i], error));
    TRY(lock_save(lock, error));
    for (size_t i = 0; i < count; i++) {
        const char *golden = replacements[i].golden;

        if (changes_file(&replacements[i]))
            TRY(unstage(path_join(lock->folder, golden), error));
        lock_set(lock, golden, json_incref(json_object_get(lock_entry(lock, golden), "next")));
    }
    return lock_save(lock, error);
}

enum status install_goldens(struct lock *lock, const struct replacement *replacements, size_t count,
                            struct error *error)
{
    enum status status = replace_all(lock, replacements, count, error);

    for (size_t i = 0; status != STATUS_OK && i < count; i++)
        unlink(staged_name(path_join(lock->folder, replacements[i].golden)));
    return status;
}
