/* Finds the form of a dataset or attribute. Everything here needs the HDF5 lock. */
#ifndef READERS_HDF5_FORM_H
#define READERS_HDF5_FORM_H

#include "readers/hdf5/catalog.h"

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

#endif
