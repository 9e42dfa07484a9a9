#include "readers/interface/interface.h"

#include <string.h>

#include "base/map.h"

void *input_source_new(size_t size, const struct source_ops *ops, struct input *file)
{
    struct input_source *opened = source_new(size, ops, file->path);

    if (opened) {
        opened->file = *file;
        opened->file.path = opened->source.path;
        opened->spool.descriptor = -1;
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
    input_close(&((struct input_source *)source)->spool);
}

enum status source_check_names(const struct source *source, struct error *error)
{
    struct map names = {0};
    enum status status = STATUS_OK;

    for (size_t i = 0; status == STATUS_OK && i < source->field_count; i++) {
        const char *name = name_plain(source->fields[i].name);
        const void **slot = map_slot(&names, name, strlen(name));

        if (!slot)
            status = NO_MEMORY(error);
        else if (*slot)
            status = BAD_DATA(error, "%s: two fields would be named \"%s\", which is not supported",
                              source->path, name);
        else
            *slot = name;
    }
    map_clear(&names);
    return status;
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

static enum status list_files(struct source *source, const struct policy *policy, bool with_inputs,
                              struct strings *files, struct error *error)
{
    const struct source_ops *ops = source->ops;
    struct stat named;

    *files = (struct strings){0};
    if (find_named(source, &named) && S_ISREG(named.st_mode))
        TRY(source_add_file(source, files, source->path, error));
    if (!with_inputs && ops->list_result_files)
        TRY(ops->list_result_files(source, policy, files, error));
    else if (ops->list_files)
        TRY(ops->list_files(source, policy, files, error));
    return drop_repeats(files, error);
}

enum status source_files(struct source *source, const struct policy *policy, struct strings *files,
                         struct error *error)
{
    return list_files(source, policy, true, files, error);
}

/* Sets `*shared` to the newest file that is in both lists, if it is newer than the one it holds. */
static enum status find_shared(struct strings golden, struct strings actual, const char **shared,
                               time_t *written, struct error *error)
{
    struct map inodes = {0};
    const void **slot = (const void **)shared;

    for (size_t i = 0; slot && i < golden.count + actual.count; i++) {
        const char *path = i < golden.count ? golden.items[i] : actual.items[i - golden.count];
        struct stat found;

        if (stat(path, &found) != 0)
            continue;

        const uint64_t inode[] = {found.st_dev, found.st_ino};
        slot = map_slot(&inodes, inode, sizeof inode);
        if (slot && i < golden.count) {
            *slot = path;
        } else if (slot && *slot && (!*shared || found.st_mtime > *written)) {
            *shared = path;
            *written = found.st_mtime;
        }
    }
    map_clear(&inodes);
    return slot ? STATUS_OK : NO_MEMORY(error);
}

enum status sources_check_apart(struct source *golden, struct source *actual,
                                const struct policy *policy, struct error *error)
{
    enum {
        COPY_SECONDS = 60 /* A checkout or a copy writes a golden and its inputs in any order. */
    };
    struct stat named[2] = {0};
    struct strings all[2], results[2];
    const char *shared = NULL, *result = NULL;
    time_t written = 0, ignored = 0;

    if (find_named(golden, &named[0]) && find_named(actual, &named[1]) &&
        named[0].st_dev == named[1].st_dev && named[0].st_ino == named[1].st_ino)
        return STATUS_OK;
    TRY(source_files(golden, policy, &all[0], error));
    TRY(source_files(actual, policy, &all[1], error));
    TRY(find_shared(all[0], all[1], &shared, &written, error));
    if (!shared)
        return STATUS_OK;
    TRY(list_files(golden, policy, false, &results[0], error));
    TRY(list_files(actual, policy, false, &results[1], error));
    TRY(find_shared(results[0], all[1], &result, &ignored, error));
    TRY(find_shared(all[0], results[1], &result, &ignored, error));
    if (result || written > named[0].st_mtime + COPY_SECONDS)
        return FAULT(error, CAUSE_BAD_GOLDEN,
                     "%s takes values from the same file as the output, %s, so they could not "
                     "differ; give the golden its own copy, or exclude those fields if they are an "
                     "input",
                     golden->path, result ? result : shared);
    golden->note = arena_printf(&golden->arena,
                                "both sides link to %s, which was taken for an input: its values "
                                "could not differ%s%s",
                                shared, golden->note ? "; " : "", golden->note ? golden->note : "");
    return golden->note ? STATUS_OK : NO_MEMORY(error);
}
