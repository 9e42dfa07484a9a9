/*
 * The files behind one source: the one that was named, and those that it points to. We find them
 * ourselves, because HDF5 also searches the working directory and folders that the environment
 * names, where a golden and an output would find the same file. Everything here needs the HDF5
 * lock.
 */
#ifndef READERS_HDF5_FILES_H
#define READERS_HDF5_FILES_H

#include <hdf5.h>
#include <stdbool.h>

#include "base/arena.h"
#include "base/map.h"
#include "readers/input/input.h"

/* A list of the files that were needed to reach an object and its values. Lists share their tails.
 */
struct hdf5_use {
    const char *path;
    const struct hdf5_use *next;
    bool has_absolute_name; /* It or one after it was named so. */
};

/* Open in HDF5 only while it is held, so that a thousand files need no thousand descriptors. */
struct hdf5_file {
    struct input input; /* Only the named file may have a descriptor. */
    const char *folder; /* Of its path, ending in '/' unless it is "". */
    hid_t id;
    unsigned holds;
    bool has_small_cache;
    struct map paths; /* Of its objects by address, once a reference has asked. */
    struct arena arena;
    struct hdf5_file *next;
};

struct hdf5_files {
    struct hdf5_file *first;
    struct map by_inode;
    const struct hdf5_use *uses; /* Each file that is found is put in front. */
    struct arena arena;
};

/* An object's header. */
struct hdf5_place {
    struct hdf5_file *file;
    haddr_t address;
};

/* Adds the named file. It takes the input over, which can be closed all the same. */
enum status hdf5_files_begin(struct hdf5_files *files, struct input *input, struct hdf5_file **file,
                             struct error *error);

/* Adds `name`, under `folder` unless it is absolute. `*file` is NULL if there is no such file. */
enum status hdf5_files_add(struct hdf5_files *files, const char *folder, const char *name,
                           struct hdf5_file **file, struct error *error);

/* The same for a name that `owner` holds: beside it, or beside the file that it is a link to. */
enum status hdf5_files_find(struct hdf5_files *files, const struct hdf5_file *owner,
                            const char *name, struct hdf5_file **file, struct error *error);

enum status hdf5_files_check_unchanged(const struct hdf5_files *files, struct error *error);
void hdf5_files_close(struct hdf5_files *files);

enum status hdf5_file_hold(struct hdf5_file *file, struct error *error);
void hdf5_file_release(struct hdf5_file *file);

/* Opens an object of a held file. */
hid_t hdf5_open_object(struct hdf5_place place);

/* The same for reading: with room for decoded chunks, and where its raw files are, or NULL. */
hid_t hdf5_open_dataset(struct hdf5_place place, size_t cache_bytes, const char *raw_folder);

#endif
