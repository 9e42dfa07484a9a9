/* Datasets whose values lie elsewhere. HDF5 silently reads what is missing of those as fill. */
#ifndef READERS_HDF5_PARTS_H
#define READERS_HDF5_PARTS_H

#include "readers/hdf5/files.h"

/*
 * Adds a dataset's raw files and virtual sources to `files`. BAD_DATA, in words that go on from the
 * dataset's name, if one is missing or too short. `*is_endless` says that reading would never end.
 * Needs the HDF5 lock.
 */
enum status hdf5_check_parts(struct hdf5_files *files, struct hdf5_file *owner, hid_t dataset,
                             bool *is_endless, struct error *error);

#endif
