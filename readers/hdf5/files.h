/* The files behind one source: the one that was named, and those that it points to. */
#ifndef READERS_HDF5_FILES_H
#define READERS_HDF5_FILES_H

#include <hdf5.h>
#include <stdbool.h>

#include "base/arena.h"
#include "base/map.h"
#include "readers/input/input.h"

/* The first field of an object that names a file. */
struct hdf5_use {
    size_t field;
    const struct hdf5_use *next;
};

/* Open only while it is held, so that a thousand linked files need no thousand descriptors. */
struct hdf5_file {
    struct input file; /* `opened` is from when it was first seen. */
    hid_t id;
    unsigned holds;
    bool has_small_cache, lacks_locks, is_borrowed;
    const struct hdf5_use *uses;
    struct map paths; /* Of its objects by address, once a reference has asked. */
    struct arena arena;
    struct hdf5_file *next;
};

struct hdf5_files {
    struct hdf5_file *first;
    struct map by_inode;
    size_t next_field; /* While the source is listed. */
};

/* An object's header. */
struct hdf5_place {
    struct hdf5_file *file;
    haddr_t address;
};

/* All of these need the HDF5 lock. */

/* Adds a file unless it is there already. `*file` is NULL if there is no such regular file. */
enum status hdf5_files_add(struct hdf5_files *files, const char *path, struct hdf5_file **file,
                           struct error *error);

/* The same for a name that `owner` holds. The working directory plays no part. */
enum status hdf5_files_add_beside(struct hdf5_files *files, const struct hdf5_file *owner,
                                  const char *name, struct hdf5_file **file, struct error *error);

enum status hdf5_files_check_unchanged(const struct hdf5_files *files, struct error *error);
void hdf5_files_close(struct hdf5_files *files);

enum status hdf5_file_hold(struct hdf5_file *file, struct error *error);
void hdf5_file_release(struct hdf5_file *file);

/* Opens an object of a held file. To read a dataset, give the room for its decoded chunks. */
hid_t hdf5_open_object(struct hdf5_place place, size_t cache_bytes);

#endif
