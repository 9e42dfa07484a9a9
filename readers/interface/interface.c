#include "readers/interface/interface.h"

#include <string.h>

#include "base/map.h"

void *input_source_new(size_t size, const struct source_ops *ops, struct input *file)
{
    struct input_source *opened = source_new(size, ops, file->path);

    if (opened) {
        opened->file = *file;
        opened->file.path = opened->source.path;
        file->descriptor = -1;
    }
    return opened;
}

enum status input_source_finish(struct source *source, struct error *error)
{
    return input_check_unchanged(&((struct input_source *)source)->file, error);
}

void input_source_close(struct source *source)
{
    input_close(&((struct input_source *)source)->file);
}

enum status source_add_file(struct source *source, struct strings *files, const char *path,
                            struct error *error)
{
    /* The list is full whenever its count is 0 or a power of two. */
    if ((files->count & (files->count - 1)) == 0) {
        const char **items = arena_alloc(&source->arena, (2 * files->count + 1) * sizeof *items);

        if (!items)
            return NO_MEMORY(error);
        if (files->count)
            memcpy(items, files->items, files->count * sizeof *items);
        files->items = items;
    }
    files->items[files->count] = arena_copy(&source->arena, path, strlen(path));
    return files->items[files->count++] ? STATUS_OK : NO_MEMORY(error);
}

static enum status drop_repeats(struct strings *files, struct error *error)
{
    struct map seen = {0};
    const void **slot = NULL;
    size_t kept = 0;

    for (size_t i = 0; i < files->count; i++) {
        if (!(slot = map_slot(&seen, files->items[i], strlen(files->items[i]))))
            break;
        if (!*slot)
            *slot = files->items[kept++] = files->items[i];
    }
    map_clear(&seen);
    if (files->count && !slot)
        return NO_MEMORY(error);
    files->count = kept;
    return STATUS_OK;
}

static bool find_named(const struct source *source, struct stat *found)
{
    return !input_is_pipe(source->path) && stat(source->path, found) == 0;
}

enum status source_files(struct source *source, const struct policy *policy, struct strings *files,
                         struct error *error)
{
    struct stat named;

    *files = (struct strings){0};
    if (find_named(source, &named) && S_ISREG(named.st_mode))
        TRY(source_add_file(source, files, source->path, error));
    if (source->ops->list_files)
        TRY(source->ops->list_files(source, policy, files, error));
    return drop_repeats(files, error);
}

static enum status find_shared(const struct strings sides[2], struct map *inodes,
                               const struct source *golden, struct error *error)
{
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const char *path = sides[side].items[i];
            struct stat found;

            if (stat(path, &found) != 0)
                continue;

            const uint64_t inode[] = {found.st_dev, found.st_ino};
            const void **slot = map_slot(inodes, inode, sizeof inode);
            if (!slot)
                return NO_MEMORY(error);
            if (side == 0)
                *slot = path;
            else if (*slot)
                return FAULT(error, CAUSE_BAD_GOLDEN,
                             "%s takes values from the same file as the output, %s, so they could "
                             "not differ; give the golden its own copy, or exclude those fields if "
                             "they are an input",
                             golden->path, path);
        }
    }
    return STATUS_OK;
}

enum status sources_check_apart(struct source *golden, struct source *actual,
                                const struct policy *policy, struct error *error)
{
    struct stat named[2];
    struct strings sides[2];
    struct map inodes = {0};

    if (find_named(golden, &named[0]) && find_named(actual, &named[1]) &&
        named[0].st_dev == named[1].st_dev && named[0].st_ino == named[1].st_ino)
        return STATUS_OK;
    TRY(source_files(golden, policy, &sides[0], error));
    TRY(source_files(actual, policy, &sides[1], error));

    enum status status = find_shared(sides, &inodes, golden, error);
    map_clear(&inodes);
    return status;
}
