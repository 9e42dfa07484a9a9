/* The steps that list a file: its objects, their forms, and then their fields. */
#ifndef READERS_HDF5_WALK_H
#define READERS_HDF5_WALK_H

#include "readers/hdf5/hdf5.h"

/* What is kept while one source is listed, so that nodes that are alike are described once. */
struct hdf5_forms {
    struct hdf5_source *hdf5;
    const struct hdf5_scope *scope;
    struct map types, fills, forms;
    size_t kept_bytes; /* Of values that were read at once. */
};

enum {
    MAX_HEADER_PATTERNS = 4
};

/* The headers of datasets that were opened in one file. Zero-initialise; clear `forms` at the end.
 */
struct hdf5_headers {
    const struct hdf5_file *file;
    uint64_t base;    /* Addresses count from here, the end of the user block. */
    struct map forms; /* By the header's bytes, with the address of the values blanked. */
    size_t key_count, pattern_count;
    struct header_pattern {
        size_t size;       /* Without the checksum. */
        size_t address_at; /* Where the address of the values stands, or 0 if there is none. */
        size_t checksum_size;
    } patterns[MAX_HEADER_PATTERNS];
};

/* walk.c. Adds the nodes. Needs the HDF5 lock, and `file` must be held. */
enum status hdf5_walk(struct hdf5_source *hdf5, struct hdf5_file *file,
                      const struct hdf5_scope *scope, struct error *error);

/*
 * form.c. Sets the node's `form`, and where its values are, from its open dataset or attribute.
 * BAD_DATA tells of a flaw, in a message without a subject; the node can still be read if it got a
 * form. Needs the HDF5 lock.
 */
enum status hdf5_form_describe(struct hdf5_forms *forms, hid_t id, struct hdf5_node *node,
                               struct error *error);
void hdf5_forms_clear(struct hdf5_forms *forms);

/* headers.c. For an open dataset that has a form and no attributes. Both need the HDF5 lock. */
void hdf5_header_remember(struct hdf5_headers *headers, hid_t dataset,
                          const struct hdf5_node *node);

/* Sets the node's `form` and `byte_offset` if it is such a dataset. Its file must be held. */
bool hdf5_header_recognise(struct hdf5_headers *headers, struct hdf5_node *node);

/* fields.c. How many fields a node gives. A file with too many is refused before any is made. */
size_t hdf5_count_fields(const struct hdf5_node *node);

/* Adds the fields of every node. */
enum status hdf5_add_fields(struct hdf5_source *hdf5, struct error *error);

#endif
