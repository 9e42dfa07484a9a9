/* The steps that list a file: its objects, their forms, and then their fields. */
#ifndef READERS_HDF5_WALK_H
#define READERS_HDF5_WALK_H

#include "readers/hdf5/hdf5.h"

/* What is kept while one source is listed, so that nodes that are alike are described once. */
struct hdf5_forms {
    struct hdf5_source *hdf5;
    const struct hdf5_scope *scope;
    struct map types, fills, forms;
};

/* walk.c. Adds the nodes. Needs the HDF5 lock, and `file` must be held. */
enum status hdf5_walk(struct hdf5_source *hdf5, struct hdf5_file *file,
                      const struct hdf5_scope *scope, struct error *error);

/*
 * form.c. Sets the node's `form`, `parts` and `byte_offset` from its open dataset or attribute.
 * BAD_DATA tells of a flaw, in a message without a subject; the node can still be read if it got a
 * form. Needs the HDF5 lock.
 */
enum status hdf5_form_describe(struct hdf5_forms *forms, hid_t id, struct hdf5_node *node,
                               struct error *error);
void hdf5_forms_clear(struct hdf5_forms *forms);

/* fields.c. How many fields a node gives, so that a file with too many is refused before any is. */
size_t hdf5_count_fields(const struct hdf5_node *node);

/* Adds the fields of every node. */
enum status hdf5_add_fields(struct hdf5_source *hdf5, struct error *error);

#endif
