/* HDF5 files. Every leaf of a dataset or attribute is a field, and so is every other object. */
#include <string.h>

#include "readers/hdf5/borrowed.h"
#include "readers/hdf5/library.h"
#include "readers/hdf5/read.h"
#include "readers/hdf5/walk.h"
#include "readers/interface/interface.h"

static enum status finish(struct source *source, struct error *error)
{
    return hdf5_files_check_unchanged(&((struct hdf5_source *)source)->files, error);
}

static void close_source(struct source *source)
{
    hdf5_lock();
    hdf5_files_close(&((struct hdf5_source *)source)->files);
    hdf5_unlock();
}

static enum status list(struct hdf5_source *hdf5, const struct hdf5_scope *scope,
                        struct error *error)
{
    struct hdf5_file *file;

    TRY(hdf5_files_add(&hdf5->files, hdf5->source.path, &file, error));
    if (!file)
        return BAD_DATA(error, "%s: the file is missing", hdf5->source.path);
    /* Following links looks names up, which is slow unless their group stays in the cache. */
    file->has_small_cache = !scope->follows_links;
    TRY(hdf5_file_hold(file, error));
    return hdf5_walk(hdf5, file, scope, error);
}

enum status hdf5_open(const char *path, const struct hdf5_scope *scope, struct source **source,
                      struct error *error)
{
    static const struct source_ops ops = {.read_box = hdf5_read_box,
                                          .align = hdf5_flag_borrowed,
                                          .finish = finish,
                                          .close = close_source};
    struct hdf5_source *hdf5 = source_new(sizeof *hdf5, &ops, path);

    *source = (struct source *)hdf5;
    if (!hdf5)
        return NO_MEMORY(error);
    hdf5_lock();

    enum status status = list(hdf5, scope, error);
    hdf5_unlock();
    return status == STATUS_OK ? hdf5_settle_wide_fields(*source, error) : status;
}

static enum status copy_named_type(const struct hdf5_node *node, hid_t *copy, struct error *error)
{
    TRY(hdf5_file_hold(node->place.file, error));

    hid_t type = hdf5_open_object(node->place, 0);
    *copy = H5Tcopy(type);
    H5Oclose(type);
    hdf5_file_release(node->place.file);
    return STATUS_OK;
}

enum status hdf5_named_types_equal(const struct hdf5_node *golden, const struct hdf5_node *actual,
                                   bool *equal, struct error *error)
{
    hid_t expected = H5I_INVALID_HID, found = H5I_INVALID_HID;

    hdf5_lock();

    enum status status = copy_named_type(golden, &expected, error);
    if (status == STATUS_OK)
        status = copy_named_type(actual, &found, error);
    *equal = H5Tequal(expected, found) > 0;
    H5Tclose(expected);
    H5Tclose(found);
    hdf5_unlock();
    return status;
}

static enum status open_whole(struct input *file, const struct read_options *options,
                              struct source **source, struct error *error)
{
    (void)options;
    return hdf5_open(file->path, &(struct hdf5_scope){0}, source, error);
}

const struct reader hdf5_reader = {
    .name = "hdf5",
    .summary = "an HDF5 file; known by its signature",
    .open = open_whole,
};
