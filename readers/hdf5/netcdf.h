/*
 * What netCDF's attributes say about a dataset. netCDF-4 files are HDF5 files, and other writers
 * follow the same conventions (CF, sections 2.5.1 and 8.1), so every file is read this way.
 */
#ifndef READERS_HDF5_NETCDF_H
#define READERS_HDF5_NETCDF_H

#include "readers/hdf5/links.h"
#include "readers/hdf5/type.h"

enum {
    MAX_MISSING_VALUES = 16
};

struct netcdf_variable {
    bool is_scale;     /* A dimension scale: other datasets point to it as their axis. */
    bool is_dimension; /* A scale that only stands for a dimension, and has no values. */
    bool is_unsigned;  /* Its signed integers are to be read as unsigned. */
    bool is_packed;    /* A value is what is stored times `scale`, plus `offset`. */
    bool is_unclear;   /* It is packed or masked in a way that is not read. */
    enum dtype stored, unpacked;
    double scale, offset;
    size_t missing_count;
    long double missing[MAX_MISSING_VALUES]; /* Stored values that stand for "no data". */
};

enum netcdf_role {
    ATTRIBUTE_DATA,
    ATTRIBUTE_EXACT,     /* It says how to read the values, so no tolerance applies. */
    ATTRIBUTE_STRUCTURE, /* It must match in another HDF5 file, but is no result. */
    ATTRIBUTE_DERIVED,   /* A scale's list of its users, in the order in which they were defined. */
    ATTRIBUTE_HIDDEN,    /* The library's own, or already part of the values. */
};

/* Reads an open dataset's attributes. Returns whether any matters. Needs the HDF5 lock. */
bool netcdf_describe(hid_t dataset, const struct hdf5_listing *attributes,
                     const struct hdf5_type *type, struct netcdf_variable *variable);

/* `owner` is NULL unless the attribute is on a dataset for which netcdf_describe returned true. */
enum netcdf_role netcdf_attribute_role(const struct netcdf_variable *owner, const char *name);

/* The value that users read for one that is stored. Missing values become NaN if it is packed. */
long double netcdf_value(const struct netcdf_variable *variable, const void *stored);

/* Replaces stored values with unpacked ones, which take at least as much room. */
void netcdf_unpack(const struct netcdf_variable *variable, void *values, size_t count);

#endif
