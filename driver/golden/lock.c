#include "driver/golden/lock.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* clang-format off */
#define OWNER struct locked_file
static SCHEMA(previous_schema,
    {VALUE("hash", hash)},
    {POINTER("provenance", provenance, provenance_schema)},
    {VALUE("kept_as", kept_as)});
static SCHEMA(next_schema,
    {VALUE("hash", hash), REQUIRED},
    {POINTER("provenance", provenance, provenance_schema)},
    {POINTER("previous", previous, previous_schema)});
static SCHEMA(entry_schema,
    {VALUE("hash", hash)},
    {POINTER("provenance", provenance, provenance_schema)},
    {POINTER("previous", previous, previous_schema)},
    {POINTER("next", next, next_schema)});
#undef OWNER

#define OWNER struct lock
static SCHEMA(lock_schema,
    {VALUE("algorithm", algorithm), REQUIRED},
    {MAP("goldens", files, entry_schema), REQUIRED});
#undef OWNER
/* clang-format on */

/* The list under a name, which `kind` keeps apart from other kinds of name. */
static struct counts *positions_at(const struct lock *lock, char kind, const char *name)
{
    /* A key spells invalid UTF-8 as \xNN, so a path must too. */
    char *escaped = text_escaped(name, true);
    const void **slot = map_named(lock->positions, permanent_printf("%c%s", kind, escaped));

    free(escaped);
    if (!*slot)
        *slot = NEW(struct counts, 0);
    return (struct counts *)*slot;
}

static void index_entry(struct lock *lock, size_t position)
{
    const char *path = path_join(lock->folder, lock->files.items[position].key);
    struct counts *lists[] = {positions_at(lock, 'n', path_of_entry(path)),
                              positions_at(lock, 'i', file_identity(path))};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        *PUSH(*lists[i]) = position;
}

/* `goldens` is the folder itself, or one below it. */
static enum status load(struct lock *lock, const char *folder, const char *goldens,
                        struct error *error)
{
    const char *inside = path_within(path_absolute(folder), path_absolute(goldens));

    *lock = (struct lock){HASH_NAME, .folder = folder, .path = path_join(folder, LOCK_NAME),
                          .positions = NEW(struct map, 0)};
    if (lstat(lock->path, &(struct stat){0}) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return STATUS_OK;
    TRY(document_load(lock->path, "a lock file", &lock_schema, lock, error));
    if (strcmp(lock->algorithm, HASH_NAME) != 0)
        return TROUBLE(error, "%s: expected a lock file, with \"goldens\" hashed by " HASH_NAME,
                       lock->path);
    EACH (entry, lock->files) {
        const char *name = text_or_null(inside) ? path_within(inside, entry->key) : entry->key;

        if (!text_or_null(entry->hash) && !entry->next)
            return TROUBLE(error, "%s: the entry for %s has no \"hash\"", lock->path, entry->key);
        if (entry->hash && name)
            strings_add(&lock->blessed, name);
        index_entry(lock, (size_t)(entry - lock->files.items));
    }
    return STATUS_OK;
}

enum status lock_open(struct lock *lock, const char *folder, struct error *error)
{
    TRY(load(lock, folder, folder, error));
    for (const char *above = path_absolute(folder); is_absent(lock->path) && !path_is_top(above);) {
        struct lock outer;

        above = path_folder(above);
        if (modified_at(path_join(above, LOCK_NAME)) < 0)
            continue;
        TRY(load(&outer, above, folder, error));
        if (outer.blessed.count)
            *lock = outer;
    }
    return STATUS_OK;
}

enum status lock_save(const struct lock *lock, struct error *error)
{
    return document_save(lock->path, &lock_schema, lock, error);
}

struct counts lock_find(const struct lock *lock, const char *path)
{
    if (lock->files.count == 0)
        return (struct counts){0};

    const struct counts *named = positions_at(lock, 'n', path_of_entry(path));
    return named->count ? *named : *positions_at(lock, 'i', file_identity(path));
}

struct counts lock_entries_to_replace(struct lock *lock, const char *path)
{
    const char *place = path_of_entry(path), *key = path_within(path_absolute(lock->folder), place);
    const struct counts *named = positions_at(lock, 'n', place);
    struct counts entries = {0};

    if (named->count == 0) {
        PUSH(lock->files)->key = key ? key : place;
        index_entry(lock, lock->files.count - 1);
    }
    EACH (position, *named)
        *PUSH(entries) = *position;

    /* A symbolic link to it changes with it. A hard link does not. */
    const struct counts *linked = positions_at(lock, 'i', file_identity(path));
    EACH (position, *linked) {
        const char *other = path_join(lock->folder, lock->files.items[*position].key);

        if (strcmp(path_of_entry(other), place) != 0 && strcmp(path_absolute(other), place) == 0)
            *PUSH(entries) = *position;
    }
    return entries;
}

struct locked_file *lock_version(struct locked_file *entry, const char *hash)
{
    if (hash && entry->next && same_text(entry->next->hash, hash))
        return entry->next;
    return hash && same_text(entry->hash, hash) ? entry : NULL;
}

static void check_file(const struct lock *lock, const char *path, struct check_report *check)
{
    struct counts positions = lock_find(lock, path);
    const char *hash, *interrupted = "a bless of this golden was interrupted; repeat it";
    struct error error;

    if (positions.count == 0)
        return;
    if (hash_file(path, &hash, &error) != STATUS_OK) {
        judge(&check->judgement, CAUSE_BAD_GOLDEN, "bad golden: %s", error.message);
        return;
    }
    EACH (position, positions) {
        struct locked_file *entry = &lock->files.items[*position],
                           *version = lock_version(entry, hash);

        if (entry->next && !strings_have(check->notes, interrupted))
            strings_add(&check->notes, interrupted);
        if (version && !check->provenance)
            check->provenance = version->provenance;
        if (version || !entry->hash)
            return;
    }
    judge(&check->judgement, CAUSE_BAD_GOLDEN,
          "bad golden: %s no longer matches its lock: %s has the hash %s, and the file %s; restore "
          "the golden, or bless it again",
          path, lock->path, lock->files.items[positions.items[0]].hash, hash);
}

struct strings lock_files_within(const struct lock *lock, const char *folder)
{
    const char *inside = path_within(path_absolute(lock->folder), path_absolute(folder));
    struct strings files = {0};

    EACH (entry, lock->files)
        if (inside && (!inside[0] || path_within(inside, entry->key)))
            strings_add(&files, path_join(lock->folder, entry->key));
    return files;
}

void lock_check(const struct lock *lock, const char *golden, struct check_report *check)
{
    /* By the lock's list, so that a file that was deleted is missed. */
    struct strings files =
        is_folder(golden) ? lock_files_within(lock, golden) : (struct strings){&golden, 1};

    EACH (file, files)
        check_file(lock, *file, check);
}
