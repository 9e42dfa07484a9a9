/* Filters: those that chunks.c undoes on every core, and H5Dread for the rest. Needs the lock. */
#ifndef READERS_HDF5_FILTERS_H
#define READERS_HDF5_FILTERS_H

#include <hdf5.h>
#include <stdbool.h>

#include "base/status.h"

/* Each is its filter's bit in a chunk's mask of skipped filters, or 0 if it is not used. */
struct hdf5_pipeline {
    uint32_t shuffle, deflate, lzf;
};

/* Whether the filters are no more than a shuffle and then deflate or LZF. */
bool hdf5_pipeline_find(hid_t creation, size_t record_size, struct hdf5_pipeline *pipeline);

/* Gives HDF5 our LZF filter if it needs one. Returns the room that it needs for decoded chunks. */
size_t hdf5_prepare_filters(hid_t dataset, hid_t creation);

/* The arguments of H5Dread that stay the same from a virtual dataset down to its sources. */
struct hdf5_transfer {
    hid_t type, properties;
    void *records;
    struct error *error;
};

/* H5Dread. Its message names a filter that is missing; the caller puts the dataset's name first. */
enum status hdf5_dataset_read(hid_t dataset, hid_t memory, hid_t selection,
                              const struct hdf5_transfer *transfer);

#endif
