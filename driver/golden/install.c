#include "driver/golden/install.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/save.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

struct original {
    const char *path, *hash, *copy;
};

static enum status write_copy(FILE *out, const char *draft, const void *context,
                              struct error *error)
{
    const struct original *original = context;
    const char *hash;

    (void)draft;
    if (hash_copy(original->path, original->copy, out, &hash, error) != STATUS_OK)
        return TROUBLE(error, "%s", error->message);
    if (strcmp(hash, original->hash) != 0)
        return TROUBLE(error, "%s changed after it was checked; is its run still going?",
                       original->path);
    return STATUS_OK;
}

/* The name is fixed, so that the next `bless` removes what a killed one left. */
static const char *draft_name(const char *path)
{
    return path_join(path_folder(path),
                     permanent_printf(DRAFT_PREFIX "%s", hash_text(path_name(path))));
}

static enum status draft_copy(const char *from, const char *hash, const char *to,
                              struct error *error)
{
    TRY(make_folders(path_folder(to), error));
    unlink(draft_name(to));
    return save_draft(to, draft_name(to),
                      (struct content){write_copy, &(struct original){from, hash, to}}, error);
}

enum status copy_checked(const char *from, const char *hash, const char *to, struct error *error)
{
    TRY(draft_copy(from, hash, to, error));
    return save_commit(to, draft_name(to), error);
}

static bool changes_file(const struct replacement *replacement)
{
    return !same_text(replacement->hash, replacement->golden_hash);
}

static enum status keep_previous(const struct replacement *replacement,
                                 struct locked_file *previous, struct error *error)
{
    const char *kept;

    TRY(earlier_name(replacement->golden, &kept, error));
    previous->kept_as = path_name(kept);
    if (linkat(AT_FDCWD, replacement->golden, AT_FDCWD, kept, AT_SYMLINK_FOLLOW) == 0)
        return STATUS_OK;
    return copy_checked(replacement->golden, replacement->golden_hash, kept, error);
}

/* Afterwards the lock in memory accepts both the golden there now and the drafted one. */
static enum status prepare(struct lock *lock, struct replacement *replacement, struct error *error)
{
    struct locked_file *next =
        NEW(struct locked_file, .hash = replacement->hash, .provenance = replacement->provenance);
    const struct locked_file *current = NULL;

    replacement->entries = lock_entries_to_replace(lock, replacement->golden);
    EACH (position, replacement->entries) {
        struct locked_file *entry = &lock->files.items[*position];
        const struct locked_file *version = lock_version(entry, replacement->golden_hash);

        if (version)
            *entry = (struct locked_file){entry->key, version->hash, version->provenance,
                                          version->previous};
        current = current || !version ? current
                                      : NEW(struct locked_file, .provenance = entry->provenance,
                                            .previous = entry->previous);
        entry->next = next;
    }
    next->previous = current ? current->previous : NULL;
    if (!changes_file(replacement))
        return STATUS_OK;
    TRY(draft_copy(replacement->output, replacement->hash, replacement->golden, error));
    if (!replacement->golden_hash)
        return STATUS_OK;
    next->previous = NEW(struct locked_file, .hash = replacement->golden_hash,
                         .provenance = current ? current->provenance : NULL);
    return keep_previous(replacement, next->previous, error);
}

static enum status commit(struct lock *lock, const struct replacement *replacement,
                          struct error *error)
{
    if (changes_file(replacement))
        TRY(save_commit(replacement->golden, draft_name(replacement->golden), error));
    EACH (position, replacement->entries) {
        struct locked_file *entry = &lock->files.items[*position];

        if (entry->next)
            *entry = (struct locked_file){entry->key, entry->next->hash, entry->next->provenance,
                                          entry->next->previous};
    }
    return STATUS_OK;
}

/* Its entries stay in place with no hash, for save_lock to leave out. */
static enum status take_away(struct lock *lock, const char *golden, struct error *error)
{
    struct counts entries = lock_entries_to_replace(lock, golden);
    const char *kept;

    EACH (position, entries)
        lock->files.items[*position] = (struct locked_file){lock->files.items[*position].key};
    return lstat(golden, &(struct stat){0}) == 0 ? move_aside(golden, &kept, error) : STATUS_OK;
}

static enum status save_lock(const struct lock *lock, struct error *error)
{
    struct lock saved = *lock;

    saved.files.count = 0;
    EACH (entry, lock->files)
        if (entry->hash || entry->next)
            *PUSH(saved.files) = *entry;
    return lock_save(&saved, error);
}

static enum status replace_all(struct lock *lock, struct replacement *replacements, size_t count,
                               struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (replacements[i].output)
            TRY(prepare(lock, &replacements[i], error));
    TRY(save_lock(lock, error));
    for (size_t i = 0; i < count; i++)
        TRY(replacements[i].output ? commit(lock, &replacements[i], error)
                                   : take_away(lock, replacements[i].golden, error));
    return save_lock(lock, error);
}

enum status install_goldens(struct lock *lock, struct replacement *replacements, size_t count,
                            struct error *error)
{
    enum status status = replace_all(lock, replacements, count, error);

    for (size_t i = 0; status != STATUS_OK && i < count; i++)
        unlink(draft_name(replacements[i].golden));
    return status;
}
