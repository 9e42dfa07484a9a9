/* What an HDF5 source holds besides its fields: the objects and attributes that they came from. */
#ifndef READERS_HDF5_HDF5_H
#define READERS_HDF5_HDF5_H

#include "compare/model/source.h"
#include "readers/hdf5/files.h"
#include "readers/hdf5/type.h"

enum hdf5_kind {
    NODE_GROUP,
    NODE_DATASET,
    NODE_NAMED_TYPE,
    NODE_SOFT_LINK,
    NODE_EXTERNAL_LINK,
    NODE_USER_LINK,
    NODE_ATTRIBUTE,
};

enum hdf5_route {
    ROUTE_LIBRARY,    /* H5Dread, which can read anything and is the specification. */
    ROUTE_CONTIGUOUS, /* pread. */
    ROUTE_CHUNKS,     /* Stored chunks, decoded outside the lock. */
};

/* Shuffle, deflate, both or neither. Each is its bit in a chunk's mask of skipped filters, or 0. */
struct hdf5_pipeline {
    uint32_t shuffle, deflate;
};

/* The type, shape and storage of a dataset or attribute. Those that are alike share one. */
struct hdf5_form {
    const struct hdf5_type *type;
    const struct hdf5_leaf *leaves;
    struct shape shape;
    const uint64_t *max_dims;
    const uint64_t *chunk; /* NULL unless it is chunked. */
    enum hdf5_route route;
    struct hdf5_pipeline pipeline;
    bool is_filtered, is_virtual;
    bool is_unwritten; /* Known only in h5diff's scope. */
};

struct hdf5_node {
    const char *name;             /* An object's path, or an attribute's own name. */
    struct hdf5_place place;      /* An attribute's is its object's. */
    const struct hdf5_form *form; /* NULL unless it is a dataset or attribute that can be read. */
    /* A link's text, a named type's outline, or the first path of a group that is listed again. */
    const char *text;
    uint64_t byte_offset;   /* For ROUTE_CONTIGUOUS. */
    struct hdf5_node *next; /* Depth first and by name; attributes come right after their object. */
    uint32_t first_field;   /* The form's leaves are the source's fields from here on. */
    enum hdf5_kind kind;
};

/* The `detail` of a field. `leaf` is NULL for a node without a form. */
struct hdf5_detail {
    const struct hdf5_node *node;
    const struct hdf5_leaf *leaf;
};

/* Zeroed, it is the whole file, with each external link followed by its target. */
struct hdf5_scope {
    const char *root; /* The absolute path of the one object to list, with all that is below it. */
    bool like_h5diff; /* Links are only text, and a group's members appear under one name. */
    bool follows_links; /* With `like_h5diff`: targets replace their links, unless these dangle. */
};

struct hdf5_source {
    struct source source;
    struct hdf5_files files;
    struct hdf5_node *nodes; /* NULL if the scope's root does not exist. */
};

/* Close `*source` with source_close, whether or not this succeeds. */
enum status hdf5_open(const char *path, const struct hdf5_scope *scope, struct source **source,
                      struct error *error);

/* Whether two named types are the same in every detail. */
enum status hdf5_named_types_equal(const struct hdf5_node *golden, const struct hdf5_node *actual,
                                   bool *equal, struct error *error);

#endif
