/* The steps that list a file: its objects, their forms, and their fields. */
#ifndef READERS_HDF5_WALK_H
#define READERS_HDF5_WALK_H

#include "readers/hdf5/hdf5.h"

/* Needs the HDF5 lock. `file` must be held. */
enum status hdf5_walk(struct hdf5_source *hdf5, struct hdf5_file *file,
                      const struct hdf5_scope *scope, struct error *error);

/* What is kept while one source is listed. */
struct hdf5_forms {
    struct hdf5_source *hdf5;
    bool like_h5diff;
    bool avoids_fast_paths;
    struct map types, forms;
};

/*
 * Sets the node's `form` and `byte_offset` from its open dataset or attribute. BAD_DATA tells of a
 * flaw, in words that go on from the node's name; the node can still be read if it got a form.
 */
enum status hdf5_form_describe(struct hdf5_forms *forms, hid_t id, struct hdf5_node *node,
                               struct error *error);

void hdf5_forms_clear(struct hdf5_forms *forms);

/*
 * Adds a dataset's raw files and virtual sources to `files`. BAD_DATA, in words that go on from the
 * dataset's name, if one is missing or too short. `*is_endless` says that reading would never end.
 * Needs the HDF5 lock.
 */
enum status hdf5_check_parts(struct hdf5_files *files, struct hdf5_file *owner, hid_t dataset,
                             bool *is_endless, struct error *error);

/* Adds the node's fields, whose names begin with `name`. `flaw` is borrowed, and may be NULL. */
enum status hdf5_add_fields(struct source *source, struct hdf5_node *node, const char *name,
                            const char *flaw, struct error *error);

/* Fields of numbers wider than the core's become exact bit patterns, unless all values fit. */
enum status hdf5_settle_wide_fields(struct source *source, struct error *error);

#endif
