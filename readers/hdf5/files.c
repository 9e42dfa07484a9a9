#include "readers/hdf5/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

enum {
    /* HDF5 counts cached headers by their size on disk. In memory they are ten times that. */
    SMALL_CACHE_BYTES = 256 << 10,
    CHUNK_CACHE_SLOTS = 521,
};

enum status hdf5_files_add(struct hdf5_files *files, const char *path, struct hdf5_file **file,
                           struct error *error)
{
    struct stat found;

    *file = NULL;
    if (stat(path, &found) != 0) {
        if (errno == EACCES)
            return TROUBLE(error, "%s: cannot open: %s", path, strerror(errno));
        return STATUS_OK;
    }
    if (!S_ISREG(found.st_mode))
        return STATUS_OK;

    const uint64_t inode[] = {found.st_dev, found.st_ino};
    const void **slot = map_slot(&files->by_inode, inode, sizeof inode);
    if (!slot)
        return NO_MEMORY(error);
    if (!*slot) {
        struct hdf5_file *added = calloc(1, sizeof *added);
        const char *copy = added ? arena_copy(&added->arena, path, strlen(path)) : NULL;

        if (!copy) {
            free(added);
            return NO_MEMORY(error);
        }
        added->file = (struct input){copy, -1, (uint64_t)found.st_size, found};
        added->next = files->first;
        *slot = files->first = added;
    }
    *file = (struct hdf5_file *)*slot;
    return STATUS_OK;
}

static enum status add_in_folder(struct hdf5_files *files, const struct hdf5_file *owner,
                                 const char *name, struct hdf5_file **file, struct error *error)
{
    const char *slash = strrchr(owner->file.path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - owner->file.path) : 0;
    char *path;

    if (asprintf(&path, "%.*s%s", folder_length, owner->file.path, name) < 0)
        return NO_MEMORY(error);

    enum status status = hdf5_files_add(files, path, file, error);
    free(path);
    return status;
}

enum status hdf5_files_add_beside(struct hdf5_files *files, const struct hdf5_file *owner,
                                  const char *name, struct hdf5_file **file, struct error *error)
{
    TRY(add_in_folder(files, owner, name, file, error));
    /* As in HDF5, files that were moved together still find each other. */
    if (!*file && name[0] == '/')
        TRY(add_in_folder(files, owner, strrchr(name, '/') + 1, file, error));
    if (!*file || ((*file)->uses && (*file)->uses->field == files->next_field))
        return STATUS_OK;

    struct hdf5_use use = {files->next_field, (*file)->uses};
    (*file)->uses = arena_copy(&(*file)->arena, &use, sizeof use);
    return (*file)->uses ? STATUS_OK : NO_MEMORY(error);
}

enum status hdf5_files_check_unchanged(const struct hdf5_files *files, struct error *error)
{
    for (const struct hdf5_file *file = files->first; file; file = file->next)
        TRY(input_check_unchanged(&file->file, error));
    return STATUS_OK;
}

void hdf5_files_close(struct hdf5_files *files)
{
    while (files->first) {
        struct hdf5_file *file = files->first;

        files->first = file->next;
        while (file->holds)
            hdf5_file_release(file);
        map_clear(&file->paths);
        arena_clear(&file->arena);
        free(file);
    }
    map_clear(&files->by_inode);
}

static hid_t open_in_library(const struct hdf5_file *file)
{
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    H5Pset_fapl_sec2(access); /* Direct reads rely on addresses being offsets in this file. */
    if (file->lacks_locks) /* Only then: every opening of a file in a process must agree on it. */
        H5Pset_file_locking(access, false, true);
    if (file->has_small_cache && H5Pget_mdc_config(access, &cache) >= 0) {
        cache.set_initial_size = true;
        cache.initial_size = cache.min_size = cache.max_size = SMALL_CACHE_BYTES;
        H5Pset_mdc_config(access, &cache);
    }

    hid_t id = H5Fopen(file->file.path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return id;
}

enum status hdf5_file_hold(struct hdf5_file *file, struct error *error)
{
    const char *path = file->file.path;
    struct input opened;

    if (file->holds) {
        file->holds++;
        return STATUS_OK;
    }
    TRY(input_open_stored(&opened, path, error));

    /* HDF5 takes this lock too, but cannot say why it failed. It forgives only ENOSYS. */
    int refusal = flock(opened.descriptor, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
    bool is_locked = refusal == EWOULDBLOCK;

    file->lacks_locks = refusal && !is_locked && refusal != ENOSYS;
    if (is_locked || (file->id = open_in_library(file)) < 0) {
        input_close(&opened);
        return BAD_DATA(error, "%s: %s", path,
                        is_locked ? "the file is locked, so it is still being written"
                                  : "the HDF5 file is damaged or cut short, or its writer never "
                                    "closed it");
    }
    file->file.descriptor = opened.descriptor;
    file->holds = 1;
    return STATUS_OK;
}

void hdf5_file_release(struct hdf5_file *file)
{
    if (--file->holds)
        return;
    H5Fclose(file->id);
    input_close(&file->file);
}

hid_t hdf5_open_object(struct hdf5_place place, size_t cache_bytes)
{
    if (!cache_bytes)
        return H5Oopen_by_addr(place.file->id, place.address);

    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_efile_prefix(access, "${ORIGIN}");
    H5Pset_chunk_cache(access, CHUNK_CACHE_SLOTS, cache_bytes, 1);

    /* An object reference is an address, and the one way to open by address with properties. */
    hid_t id = H5Rdereference2(place.file->id, access, H5R_OBJECT, &place.address);
    H5Pclose(access);
    return id;
}
