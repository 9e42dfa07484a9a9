/*
 * Datasets whose values lie elsewhere: in raw files, or in the sources of a virtual dataset.
 *
 * HDF5 gives zeros or the fill value for whatever of those it cannot get, without a word, as when a
 * source is missing or more files are open than the system allows. So parts.c finds every part
 * beforehand, and virtual.c reads the sources one by one. Everything here needs the HDF5 lock.
 */
#ifndef READERS_HDF5_PARTS_H
#define READERS_HDF5_PARTS_H

#include "readers/hdf5/files.h"
#include "readers/hdf5/filters.h"

enum {
    MAX_OPEN_SOURCES = 16
};

/* The nth element that `target` selects is the nth that `origin` selects in `source`. */
struct hdf5_mapping {
    hid_t target, origin;
    const hsize_t *bounds; /* The first corner of `target`, then the last. */
    const struct hdf5_parts *source;
    struct hdf5_mapping *next;
};

/* The fill value of a source, in the outermost dataset's type. */
struct hdf5_fill {
    const struct hdf5_fill *next;
    char record[];
};

/* Where the values of one dataset are. */
struct hdf5_parts {
    struct hdf5_place place;
    hid_t space;
    size_t cache_bytes;
    const char *raw_folder; /* NULL unless it has raw files with relative names. */
    bool is_virtual;
    struct hdf5_mapping *mappings; /* Where they overlap, the later one holds. */
    size_t mapping_count;
    const void *fill; /* For what no mapping covers, in the outermost dataset's type; or NULL. */
    const struct hdf5_fill *source_fills; /* Only in the outermost: those of all its sources. */
};

/* What one source keeps in HDF5 for its parts. Zero-initialise. */
struct hdf5_part_store {
    struct kept_space *spaces;
    struct {
        const struct hdf5_parts *parts;
        hid_t id;
    } open[MAX_OPEN_SOURCES];
    size_t next_open;
    size_t readers; /* The sources stay open while there are any. */
};

/*
 * Finds the parts of an open dataset, and adds their files. BAD_DATA tells of the first that is
 * missing, in a message without a subject. `*parts` is NULL if not even the others can be read.
 * `is_indirect` is that of its type.
 */
enum status hdf5_parts_find(struct hdf5_part_store *store, struct hdf5_files *files,
                            struct hdf5_place place, hid_t dataset, bool is_indirect,
                            const struct hdf5_parts **parts, struct error *error);

/* Returns a selection's unlimited axis, or -1, and gives where its block `number` starts on it. */
int hdf5_unlimited_axis(hid_t selection, uint64_t number, hsize_t *start);

/*
 * Cuts unlimited selections down to what the source holds; a numbered source fills the block
 * `number`. Returns whether the source holds all that is mapped.
 */
bool hdf5_mapping_fit(struct hdf5_mapping *mapping, uint64_t number);

/* Like hdf5_dataset_read. The records must be zeroed. */
enum status hdf5_parts_read(struct hdf5_part_store *store, const struct hdf5_parts *parts,
                            hid_t memory, hid_t selection, const struct hdf5_transfer *transfer);

void hdf5_parts_close_sources(struct hdf5_part_store *store);

/* Call it before the files are closed. */
void hdf5_part_store_clear(struct hdf5_part_store *store);

#endif
