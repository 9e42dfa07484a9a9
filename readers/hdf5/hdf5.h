/*
 * HDF5 files, and with them netCDF-4 files, as sources.
 *
 * Opening a file lists it. walk.c visits each object and attribute and makes it a node. form.c
 * finds a node's type, shape and storage, and fields.c makes a field of each leaf of its type, such
 * as one member of a compound. read.c later fetches records by the cheapest route and picks the
 * leaves out of them. Most callers only need reader_open. The h5diff command also follows the
 * nodes:
 *
 *     status = hdf5_open(&input, &(struct hdf5_scope){.like_h5diff = true}, &source, error);
 *     for (node = ((struct hdf5_source *)source)->nodes; node; node = node->next)
 *         count += node->kind == NODE_DATASET;
 *
 * Every call into the HDF5 library holds one lock (library.h), so the fast routes avoid the
 * library.
 */
#ifndef READERS_HDF5_HDF5_H
#define READERS_HDF5_HDF5_H

#include "compare/model/source.h"
#include "readers/hdf5/netcdf.h"
#include "readers/hdf5/parts.h"

enum hdf5_kind {
    NODE_GROUP,
    NODE_DATASET,
    NODE_NAMED_TYPE,
    NODE_SOFT_LINK,
    NODE_EXTERNAL_LINK,
    NODE_USER_LINK,
    NODE_ATTRIBUTE,
    NODE_DIMENSION,      /* netCDF's, without a variable. */
    NODE_MISSING_TARGET, /* What an external link should have led to. */
};

enum hdf5_route {
    ROUTE_LIBRARY,    /* H5Dread, which can read anything and is the specification. */
    ROUTE_CONTIGUOUS, /* pread. */
    ROUTE_CHUNKS,     /* Stored chunks, decoded outside the lock. */
};

/* The type, shape and storage of a dataset or attribute. Those that are alike share one. */
struct hdf5_form {
    const struct hdf5_type *type;
    const struct hdf5_leaf *leaves;
    size_t leaf_count;
    struct shape shape;
    const uint64_t *max_dims;
    const uint64_t *chunk; /* The box shape that is cheap to read, or NULL. */
    const char *fill;      /* The record that unwritten data reads as, or NULL for zeros. */
    size_t cache_bytes;    /* For hdf5_open_dataset. */
    enum hdf5_route route;
    struct hdf5_pipeline pipeline;
    bool is_filtered;
    bool is_shared;    /* More than one node has it. */
    bool is_unwritten; /* Known only in h5diff's scope. */
};

struct hdf5_node {
    const char *name;             /* An object's path, or an attribute's own name. */
    struct hdf5_place place;      /* An attribute's is its object's, and a link's its group's. */
    const struct hdf5_form *form; /* NULL unless it is a dataset or attribute that can be read. */
    /* A link's text, a named type's outline, a dimension's length, or the first path of a group
     * that is listed again. */
    const char *text;
    const char *field_name; /* What its fields' names begin with; "" for the root group. */
    const char *flaw;       /* Why it cannot pass, or NULL. */
    const struct hdf5_use *uses;
    const struct hdf5_parts *parts;         /* NULL unless its values lie elsewhere. */
    const struct netcdf_variable *variable; /* NULL unless netCDF's attributes matter to it. */
    const char *records; /* All of them if they are few and were read while it was open, or NULL. */
    uint64_t byte_offset;   /* For ROUTE_CONTIGUOUS. */
    struct hdf5_node *next; /* Depth first and by name; attributes come right after their object. */
    uint32_t first_field;   /* The form's leaves are the source's fields from here on. */
    enum hdf5_kind kind;
    enum cause flaw_cause;
    enum netcdf_role role; /* An attribute's. */
};

/* The `detail` of a field. `leaf` is NULL for a node without a form. */
struct hdf5_detail {
    const struct hdf5_node *node;
    const struct hdf5_leaf *leaf;
};

/* Zeroed, it is the whole file as its users read it, each external link followed by its target. */
struct hdf5_scope {
    const char *root; /* The absolute path of the one object to list, with all that is below it. */
    /* Values are as stored, links are only text, and a group's members appear under one name. */
    bool like_h5diff;
    bool follows_links; /* With `like_h5diff`: targets replace their links, unless these dangle. */
    bool plain_reads;   /* Everything takes ROUTE_LIBRARY. */
};

struct hdf5_source {
    struct source source;
    struct hdf5_files files;
    struct hdf5_part_store part_store;
    bool is_in_folder;       /* So its files stay open only while they are read. */
    struct hdf5_node *nodes; /* NULL if the scope's root does not exist. */
};

/* Close both `input` and `*source`, whether or not this succeeds. */
enum status hdf5_open(struct input *input, const struct hdf5_scope *scope, struct source **source,
                      struct error *error);

/* Whether two named types are the same in every detail. */
enum status hdf5_named_types_equal(const struct hdf5_node *golden, const struct hdf5_node *actual,
                                   bool *equal, struct error *error);

#endif
