/* A datatype as a tree that can be used without the HDF5 lock, and as a list of leaves. */
#ifndef READERS_HDF5_TYPE_H
#define READERS_HDF5_TYPE_H

#include "base/arena.h"
#include "compare/model/shape.h"
#include "readers/hdf5/number.h"

enum {
    MAX_TYPE_DEPTH = 128
};

/* In the order of H5T_class_t, which has no complex class before HDF5 2.0. */
enum hdf5_class {
    HDF5_INTEGER,
    HDF5_FLOAT,
    HDF5_TIME,
    HDF5_STRING,
    HDF5_BITFIELD,
    HDF5_OPAQUE,
    HDF5_COMPOUND,
    HDF5_REFERENCE,
    HDF5_ENUM,
    HDF5_VLEN,
    HDF5_ARRAY,
    HDF5_COMPLEX,
    HDF5_CLASS_COUNT,
};

enum hdf5_reference_style {
    REFERENCE_OBJECT,
    REFERENCE_REGION,
    REFERENCE_REVISED, /* Of HDF5 1.12 and later: to an object, a region or an attribute. */
};

struct hdf5_member {
    const char *name;
    const struct hdf5_type *type;
    size_t offset;
    uint64_t value; /* Of an enum's label. */
};

struct hdf5_type {
    enum hdf5_class class;
    size_t size;
    bool is_indirect;             /* It points outside its own bytes, so only HDF5 can read it. */
    struct hdf5_number number;    /* Of integers, floats and bitfields. */
    const struct hdf5_type *base; /* Of enums, sequences, arrays and complex numbers. */
    struct shape shape;           /* Of an array. */
    struct hdf5_member *members;  /* A compound's in its own order, an enum's by value. */
    size_t member_count;
    H5T_str_t padding;
    enum hdf5_reference_style reference_style;
};

/* Such as "integer" and "string". */
extern const char *const hdf5_class_names[HDF5_CLASS_COUNT];

/* Needs the HDF5 lock. Messages have no subject; the caller puts the dataset's name first. */
enum status hdf5_type_describe(hid_t id, struct arena *arena, const struct hdf5_type **type,
                               struct error *error);

/* An enum's label for a value, or NULL. */
const char *hdf5_type_label(const struct hdf5_type *type, uint64_t value);

/* Spells what matters of a type: not widths, nor the order of members. NULL if memory runs out. */
char *hdf5_type_outline(const struct hdf5_type *type, struct arena *arena);

/* A repetition on the way from a record to its leaf: an array's axis, or a sequence. */
struct hdf5_step {
    size_t offset;  /* From the record, or from the previous step's item. */
    uint64_t count; /* 0 for a sequence. */
    ptrdiff_t stride;
};

struct hdf5_leaf {
    const char *suffix; /* For example ".position.x", or "". */
    const struct hdf5_type *type;
    const struct hdf5_step *steps;
    int step_count;
    int axis_count;       /* The steps before the first sequence. They are axes of the field. */
    size_t offset;        /* From the last step's item. */
    uint64_t value_count; /* In each record: the product of the axes. */
    bool is_complex, is_boolean;
    bool is_dense; /* Records are nothing but this leaf's plain numbers, in order. */
    struct hdf5_leaf *next;
};

/* Lists the leaves in the type's order. `like_h5py` knows h5py's complex numbers and booleans. */
enum status hdf5_leaves(const struct hdf5_type *type, bool like_h5py, struct arena *arena,
                        struct hdf5_leaf **first, struct error *error);

/*
 * `stem`, `separator` and then `name` with a backslash before each backslash and '@' in it, and
 * each dot if `escapes_dots`. NULL if memory runs out.
 */
char *hdf5_join_name(struct arena *arena, const char *stem, char separator, const char *name,
                     bool escapes_dots);

#endif
