#include "readers/hdf5/borrowed.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "readers/hdf5/hdf5.h"

struct folders {
    char golden[PATH_MAX], output[PATH_MAX];
};

/* Absolute, and ending in '/'. */
static bool find_folder(const char *path, char folder[PATH_MAX])
{
    if (!realpath(path, folder))
        return false;
    strrchr(folder, '/')[1] = '\0';
    return true;
}

static bool is_under(const char *folder, const char *top)
{
    return strncmp(folder, top, strlen(top)) == 0;
}

/* Both sides may well share an input, but not one that lies with the output alone. */
static bool belongs_to_output(const struct hdf5_file *file, const struct folders *folders)
{
    char folder[PATH_MAX];

    return find_folder(file->file.path, folder) && is_under(folder, folders->output) &&
           !(is_under(folders->golden, folders->output) && is_under(folder, folders->golden));
}

static const struct hdf5_node *node_of(const struct field *field)
{
    return ((const struct hdf5_detail *)field->detail)->node;
}

static enum status flag(struct source *golden, size_t position, const struct hdf5_file *file,
                        struct error *error)
{
    struct field *field = &golden->fields[position];

    field->flaw = arena_printf(&golden->arena,
                               "%s: \"%s\" takes its values from %s, as the output does, so they "
                               "could not differ; give the golden a copy, by a relative name, "
                               "or exclude it if it is an input",
                               golden->path, field->name, file->file.path);
    return field->flaw ? STATUS_OK : NO_MEMORY(error);
}

static enum status flag_users(struct source *golden, const struct hdf5_file *file,
                              struct error *error)
{
    const struct field *fields = golden->fields;

    for (const struct hdf5_use *use = file->uses; use; use = use->next)
        for (size_t at = use->field;
             at < golden->field_count && node_of(&fields[at]) == node_of(&fields[use->field]); at++)
            TRY(flag(golden, at, file, error));
    return STATUS_OK;
}

enum status hdf5_flag_borrowed(struct source *golden, struct source *actual, struct error *error)
{
    struct hdf5_files *files = &((struct hdf5_source *)golden)->files;
    struct folders folders;

    if (!files->first->next || !find_folder(golden->path, folders.golden) ||
        !find_folder(actual->path, folders.output))
        return STATUS_OK;
    for (struct hdf5_file *file = files->first; file; file = file->next) {
        const uint64_t inode[] = {file->file.opened.st_dev, file->file.opened.st_ino};
        const void **theirs =
            map_slot(&((struct hdf5_source *)actual)->files.by_inode, inode, sizeof inode);

        if (!theirs)
            return NO_MEMORY(error);
        file->is_borrowed = *theirs && belongs_to_output(file, &folders);
        if (file->is_borrowed)
            TRY(flag_users(golden, file, error));
    }
    for (size_t at = 0; at < golden->field_count; at++) {
        const struct hdf5_file *file = node_of(&golden->fields[at])->place.file;

        if (file && file->is_borrowed)
            TRY(flag(golden, at, file, error));
    }
    return STATUS_OK;
}
