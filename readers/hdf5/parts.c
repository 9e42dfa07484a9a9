#include "readers/hdf5/walk.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "compare/model/shape.h"
#include "readers/hdf5/links.h"

enum {
    MAX_VIRTUAL_DEPTH = 16
};

struct check {
    struct hdf5_files *files;
    struct map seen; /* The sources that were checked already. */
    int depth;
    bool is_endless;
    struct error *error;
};

/* A dataset that is being checked. */
struct whole {
    struct hdf5_file *file;
    hid_t creation, space;
};

static enum status check_dataset(struct check *check, struct hdf5_file *file, hid_t dataset);

static enum status damaged(struct check *check)
{
    return BAD_DATA(check->error, "has a damaged list of the files that hold its values");
}

static enum status check_raw_files(struct check *check, const struct whole *whole, uint64_t left)
{
    for (int at = 0; left && at < H5Pget_external_count(whole->creation); at++) {
        char name[PATH_MAX] = "";
        struct hdf5_file *raw;
        off_t offset;
        hsize_t size;

        if (H5Pget_external(whole->creation, (unsigned)at, sizeof name - 1, name, &offset, &size) <
            0)
            return damaged(check);
        size = min_u64(size, left);
        left -= size;
        TRY(hdf5_files_add_beside(check->files, whole->file, name, &raw, check->error));
        if (!raw)
            return BAD_DATA(check->error, "is stored in \"%s\", which is missing", name);
        if (raw->file.size < (uint64_t)offset + size)
            return BAD_DATA(check->error,
                            "needs %" PRIu64 " bytes of \"%s\", which has only %" PRIu64,
                            (uint64_t)offset + (uint64_t)size, name, raw->file.size);
    }
    return STATUS_OK;
}

/* Fills in a source's name pattern, where %b is the block's number. Returns whether it has one. */
static bool expand(const char *pattern, uint64_t block, char name[PATH_MAX])
{
    bool is_numbered = false;

    name[0] = '\0';
    for (const char *at = pattern; *at; at++) {
        bool is_escape = at[0] == '%' && at[1];

        at += is_escape;
        is_numbered |= is_escape && *at == 'b';
        if (is_escape && *at == 'b')
            append(name, PATH_MAX, "%" PRIu64, block);
        else
            append(name, PATH_MAX, "%c", *at);
    }
    return is_numbered;
}

static enum status check_place(struct check *check, struct hdf5_place place)
{
    const void **is_checked = map_slot(&check->seen, &place, sizeof place);

    if (!is_checked)
        return NO_MEMORY(check->error);
    if (*is_checked)
        return STATUS_OK;
    TRY(hdf5_file_hold(place.file, check->error));

    hid_t source = hdf5_open_object(place, 0);
    check->depth++;

    enum status status = check_dataset(check, place.file, source);
    check->depth--;
    H5Oclose(source);
    hdf5_file_release(place.file);
    *is_checked = check;
    return status;
}

static bool are_locks_off(void)
{
    const char *setting = getenv("HDF5_USE_FILE_LOCKING");

    return setting && (strcmp(setting, "FALSE") == 0 || strcmp(setting, "0") == 0);
}

static enum status check_source(struct check *check, struct hdf5_file *owner, const char *file_name,
                                const char *path)
{
    const struct hdf5_link link = {.type = H5L_TYPE_SOFT, .path = path};
    struct hdf5_place place = {owner};
    enum status status = STATUS_OK;

    if (strcmp(file_name, ".") != 0)
        TRY(hdf5_files_add_beside(check->files, owner, file_name, &place.file, check->error));

    struct hdf5_file *file = place.file;
    if (file && (status = hdf5_file_hold(file, check->error)) == STATUS_OK) {
        status = hdf5_root(file, &place, check->error);
        if (status == STATUS_OK)
            status = hdf5_follow(check->files, &link, &place, check->error);
        if (status == STATUS_OK && place.file)
            status = check_place(check, place);
        hdf5_file_release(file);
    }
    /* HDF5 opens sources in its own way, and takes a lock that fails for a missing file. */
    if (file && file != owner && file->lacks_locks && !are_locks_off())
        return TROUBLE(check->error,
                       "%s: its file system has no locks; set HDF5_USE_FILE_LOCKING=FALSE to read "
                       "virtual datasets there",
                       file->file.path);
    if (status == STATUS_BAD_DATA && !check->is_endless)
        return BAD_DATA(check->error, "has the bad virtual source \"%s\" in %s: %s", path,
                        file_name, check->error->message);
    if (status == STATUS_OK && !place.file)
        return BAD_DATA(check->error, "lacks its virtual source \"%s\" in %s", path, file_name);
    return status;
}

/* How many blocks of a mapping without end begin inside the dataset. */
static uint64_t count_blocks(const struct whole *whole, size_t mapping)
{
    hsize_t dims[H5S_MAX_RANK], start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK];
    hid_t selection = H5Pget_virtual_vspace(whole->creation, mapping);
    int rank = H5Sget_simple_extent_dims(whole->space, dims, NULL);
    uint64_t blocks = 1;

    if (H5Sget_regular_hyperslab(selection, start, stride, count, NULL) >= 0)
        for (int axis = 0; axis < rank; axis++)
            if (count[axis] == H5S_UNLIMITED && stride[axis] && dims[axis] > start[axis])
                blocks = (dims[axis] - start[axis] - 1) / stride[axis] + 1;
    H5Sclose(selection);
    return blocks;
}

static enum status check_mapping(struct check *check, const struct whole *whole, size_t mapping)
{
    char file_pattern[PATH_MAX], path_pattern[PATH_MAX], file[PATH_MAX], path[PATH_MAX];

    if (H5Pget_virtual_filename(whole->creation, mapping, file_pattern, PATH_MAX) < 0 ||
        H5Pget_virtual_dsetname(whole->creation, mapping, path_pattern, PATH_MAX) < 0)
        return damaged(check);
    for (uint64_t block = 0, blocks = 1; block < blocks; block++) {
        bool is_numbered = expand(file_pattern, block, file);

        is_numbered |= expand(path_pattern, block, path);
        if (is_numbered && block == 0)
            blocks = count_blocks(whole, mapping);
        TRY(check_source(check, whole->file, file, path));
    }
    return STATUS_OK;
}

static enum status check_mappings(struct check *check, const struct whole *whole)
{
    enum status status = STATUS_OK;
    size_t count;

    if (check->depth == MAX_VIRTUAL_DEPTH) {
        check->is_endless = true;
        return BAD_DATA(check->error, "has virtual sources that loop, or nest more than %d deep",
                        MAX_VIRTUAL_DEPTH);
    }
    if (H5Pget_virtual_count(whole->creation, &count) < 0)
        return damaged(check);
    /* A missing source does not end the search, since a later one may loop. */
    for (size_t at = 0; at < count && !check->is_endless && status != STATUS_TROUBLE; at++) {
        enum status own = check_mapping(check, whole, at);

        status = own == STATUS_OK ? status : own;
    }
    return status;
}

static enum status check_dataset(struct check *check, struct hdf5_file *file, hid_t dataset)
{
    const struct whole whole = {file, H5Dget_create_plist(dataset), H5Dget_space(dataset)};
    hid_t type = H5Dget_type(dataset);
    uint64_t size = (uint64_t)H5Sget_simple_extent_npoints(whole.space) * H5Tget_size(type);
    enum status status;

    if (whole.creation < 0)
        status = BAD_DATA(check->error, "it is not a dataset that can be read");
    else if (H5Pget_layout(whole.creation) == H5D_VIRTUAL)
        status = check_mappings(check, &whole);
    else
        status = check_raw_files(check, &whole, size);
    H5Tclose(type);
    H5Sclose(whole.space);
    H5Pclose(whole.creation);
    return status;
}

enum status hdf5_check_parts(struct hdf5_files *files, struct hdf5_file *owner, hid_t dataset,
                             bool *is_endless, struct error *error)
{
    struct check check = {.files = files, .error = error};
    enum status status = check_dataset(&check, owner, dataset);

    map_clear(&check.seen);
    *is_endless = check.is_endless;
    return status;
}
