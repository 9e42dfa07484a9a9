#include "readers/hdf5/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "readers/input/spool.h"

enum {
    /* HDF5 counts cached headers by their size on disk. In memory they are ten times that. */
    SMALL_CACHE_BYTES = 256 << 10,
    CHUNK_CACHE_SLOTS = 521, /* HDF5's default. */
};

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

/* One file that is linked into two folders has two sets of neighbours, and so counts twice. */
static enum status enter(struct hdf5_files *files, const struct input *input,
                         struct hdf5_file **file, struct error *error)
{
    const char *folder =
        arena_copy(&files->arena, input->path, (size_t)(base_name(input->path) - input->path));
    struct stat parent;

    if (!folder)
        return NO_MEMORY(error);
    if (stat(folder[0] ? folder : ".", &parent) != 0)
        parent.st_ino = 0;

    const uint64_t key[] = {input->opened.st_dev, input->opened.st_ino, parent.st_ino};
    const void **slot = map_slot(&files->by_inode, key, sizeof key);
    if (slot && !*slot) {
        const struct hdf5_file added = {*input, folder, .next = files->first};

        if ((*slot = arena_copy(&files->arena, &added, sizeof added)))
            files->first = (struct hdf5_file *)*slot;
    }
    *file = slot ? (struct hdf5_file *)*slot : NULL;
    return *file ? STATUS_OK : NO_MEMORY(error);
}

enum status hdf5_files_begin(struct hdf5_files *files, struct input *input, struct hdf5_file **file,
                             struct error *error)
{
    TRY(spool_isolate(input, error));

    struct input own = *input;
    if (!(own.path = arena_copy(&files->arena, input->path, strlen(input->path))))
        return NO_MEMORY(error);
    TRY(enter(files, &own, file, error));
    input->descriptor = -1;
    return STATUS_OK;
}

enum status hdf5_files_add(struct hdf5_files *files, const char *folder, const char *name,
                           struct hdf5_file **file, struct error *error)
{
    struct input input = {arena_printf(&files->arena, "%s%s", name[0] == '/' ? "" : folder, name),
                          .descriptor = -1};

    *file = NULL;
    if (!input.path)
        return NO_MEMORY(error);
    if (stat(input.path, &input.opened) != 0)
        return errno == ENOENT || errno == ENOTDIR
                   ? STATUS_OK
                   : TROUBLE(error, "%s: cannot open: %s", input.path, strerror(errno));
    if (!S_ISREG(input.opened.st_mode))
        return STATUS_OK;
    input.size = (uint64_t)input.opened.st_size;

    const struct hdf5_use use = {input.path, files->uses,
                                 name[0] == '/' || (files->uses && files->uses->has_absolute_name)};
    if (!(files->uses = arena_copy(&files->arena, &use, sizeof use)))
        return NO_MEMORY(error);
    return enter(files, &input, file, error);
}

enum status hdf5_files_find(struct hdf5_files *files, const struct hdf5_file *owner,
                            const char *name, struct hdf5_file **file, struct error *error)
{
    char real[PATH_MAX];

    if (S_ISFIFO(owner->input.opened.st_mode) && name[0] != '/')
        return BAD_DATA(error, "\"%s\" cannot be found from a pipe, which has no folder", name);
    TRY(hdf5_files_add(files, owner->folder, name, file, error));
    if (*file || !realpath(owner->input.path, real))
        return STATUS_OK;
    real[base_name(real) - real] = '\0';
    return hdf5_files_add(files, real, name, file, error);
}

enum status hdf5_files_check_unchanged(const struct hdf5_files *files, struct error *error)
{
    for (const struct hdf5_file *file = files->first; file; file = file->next)
        TRY(input_check_unchanged(&file->input, error));
    return STATUS_OK;
}

void hdf5_files_close(struct hdf5_files *files)
{
    for (struct hdf5_file *file = files->first; file; file = file->next) {
        if (file->holds)
            H5Fclose(file->id);
        input_close(&file->input);
        map_clear(&file->paths);
        arena_clear(&file->arena);
    }
    map_clear(&files->by_inode);
    arena_clear(&files->arena);
}

/* HDF5 takes this lock too, but cannot say why it failed, and forgives only ENOSYS. */
static enum status try_lock(const char *path, bool *lacks_locks, struct error *error)
{
    struct input input;

    TRY(input_open_stored(&input, path, error));

    int refusal = flock(input.descriptor, LOCK_SH | LOCK_NB) == 0 ? 0 : errno;
    input_close(&input);
    *lacks_locks = refusal && refusal != ENOSYS;
    return refusal == EWOULDBLOCK
               ? BAD_DATA(error, "%s: the file is locked, so it is still being written", path)
               : STATUS_OK;
}

static hid_t open_in_library(const struct hdf5_file *file, bool lacks_locks)
{
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    char spool[sizeof "/proc/self/fd/2147483647"];

    /* With either driver, an address is an offset. The usual one refuses a file without a name. */
    (file->input.is_spooled ? H5Pset_fapl_stdio : H5Pset_fapl_sec2)(access);
    snprintf(spool, sizeof spool, "/proc/self/fd/%u", (unsigned)file->input.descriptor);
    if (lacks_locks) /* Only then: every opening of a file in a process must agree on it. */
        H5Pset_file_locking(access, false, true);
    if (file->has_small_cache && H5Pget_mdc_config(access, &cache) >= 0) {
        cache.set_initial_size = true;
        cache.initial_size = cache.min_size = cache.max_size = SMALL_CACHE_BYTES;
        H5Pset_mdc_config(access, &cache);
    }

    hid_t id = H5Fopen(file->input.is_spooled ? spool : file->input.path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return id;
}

enum status hdf5_file_hold(struct hdf5_file *file, struct error *error)
{
    bool lacks_locks = true; /* Nobody else can write to a spool. */

    if (!file->holds && !file->input.is_spooled)
        TRY(try_lock(file->input.path, &lacks_locks, error));
    if (!file->holds && (file->id = open_in_library(file, lacks_locks)) < 0)
        return BAD_DATA(error,
                        "%s: the HDF5 file is damaged or cut short, was never closed by its "
                        "writer, or is one part of a file of the family, split or multi driver, "
                        "which h5repack can join",
                        file->input.path);
    file->holds++;
    return STATUS_OK;
}

void hdf5_file_release(struct hdf5_file *file)
{
    if (--file->holds == 0)
        H5Fclose(file->id);
}

hid_t hdf5_open_object(struct hdf5_place place)
{
    return H5Oopen_by_addr(place.file->id, place.address);
}

hid_t hdf5_open_dataset(struct hdf5_place place, size_t cache_bytes, const char *raw_folder)
{
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);

    if (raw_folder)
        H5Pset_efile_prefix(access, raw_folder);
    H5Pset_chunk_cache(access, CHUNK_CACHE_SLOTS, cache_bytes, 1);

    /* An object reference is an address, and the one way to open by address with properties. */
    hid_t id = H5Rdereference2(place.file->id, access, H5R_OBJECT, &place.address);
    H5Pclose(access);
    return id;
}
