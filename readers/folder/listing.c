#include "readers/folder/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/own_files.h"
#include "readers/input/compress.h"

enum {
    MAX_ENTRIES = 1000000
};

struct walk {
    struct listing *listing;
    size_t capacity, entries;
    size_t root_length; /* With its slash. */
    struct arena *arena;
    struct error *error;
};

/* The folders that are being walked, from the innermost out. */
struct ancestor {
    const struct ancestor *parent;
    struct stat found;
};

static bool has_sibling(struct walk *walk, const char *path, size_t stem, const char *suffix)
{
    const char *sibling = arena_printf(walk->arena, "%.*s%s", (int)stem, path, suffix);
    struct stat found;

    return !sibling || (strcmp(sibling, path) != 0 && lstat(sibling, &found) == 0);
}

/* A compressed file pairs with a plain one, unless both lie in this folder. */
static size_t length_without_suffix(struct walk *walk, const char *path)
{
    size_t length = strlen(path), stem = length - strlen(compressed_suffix(path));

    if (stem == length || has_sibling(walk, path, stem, ""))
        return length;
    for (size_t i = 0; compressed_suffix_at(i); i++)
        if (has_sibling(walk, path, stem, compressed_suffix_at(i)))
            return length;
    return stem;
}

static enum status add_file(struct walk *walk, const char *path)
{
    struct listing *listing = walk->listing;
    const char *name = arena_copy(walk->arena, path + walk->root_length,
                                  length_without_suffix(walk, path) - walk->root_length);

    if (!name)
        return NO_MEMORY(walk->error);
    if (listing->count == walk->capacity) {
        size_t capacity = 2 * walk->capacity + 16;
        struct listed_file *files = reallocarray(listing->files, capacity, sizeof *files);

        if (!files)
            return NO_MEMORY(walk->error);
        listing->files = files;
        walk->capacity = capacity;
    }
    listing->files[listing->count++] = (struct listed_file){path, name};
    return STATUS_OK;
}

static enum status add_folder(struct walk *walk, const char *path, const struct ancestor *self);

/* A link that leads nowhere is listed as a file, so that it fails as a missing one. */
static enum status add_entry(struct walk *walk, const char *path, const struct ancestor *parent)
{
    struct ancestor self = {parent};

    if (!path)
        return NO_MEMORY(walk->error);
    if (++walk->entries > MAX_ENTRIES)
        return BAD_DATA(walk->error, "%.*s: the folder is over the limit of 1,000,000 entries",
                        (int)walk->root_length, path);
    if (stat(path, &self.found) != 0 || !S_ISDIR(self.found.st_mode))
        return add_file(walk, path);
    /* A link back up leads only to files that are listed anyway. */
    for (; parent; parent = parent->parent)
        if (parent->found.st_dev == self.found.st_dev && parent->found.st_ino == self.found.st_ino)
            return STATUS_OK;
    return add_folder(walk, path, &self);
}

static enum status add_folder(struct walk *walk, const char *path, const struct ancestor *self)
{
    const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    enum status status = STATUS_OK;

    if (count < 0)
        return TROUBLE(walk->error, "%s: cannot list: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;

        if (status == STATUS_OK && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
            !is_own_file(name))
            status = add_entry(walk, arena_printf(walk->arena, "%s%s%s", path, slash, name), self);
        free(entries[i]);
    }
    free(entries);
    return status;
}

enum status listing_read(struct listing *listing, const char *folder, struct arena *arena,
                         struct error *error)
{
    size_t length = strlen(folder);
    struct walk walk = {listing, .root_length = length + (folder[length - 1] != '/'),
                        .arena = arena, .error = error};
    struct ancestor root = {0};

    *listing = (struct listing){0};
    if (stat(folder, &root.found) != 0)
        return TROUBLE(error, "%s: cannot list: %s", folder, strerror(errno));
    return add_folder(&walk, folder, &root);
}
