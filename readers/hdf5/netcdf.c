#include "readers/hdf5/netcdf.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "compare/model/value.h"

#define DIMENSION_ONLY "This is a netCDF dimension but not a netCDF variable"
#define DEFAULT_FLOAT_FILL 0x1.Ep122L /* NC_FILL_FLOAT and NC_FILL_DOUBLE, about 9.97e36. */

enum {
    TEXT_SIZE = 80
};

struct object {
    hid_t id;
    const struct hdf5_listing *attributes;
};

static hid_t open_attribute(struct object object, const char *name)
{
    return hdf5_listing_has(object.attributes, name) ? H5Aopen(object.id, name, H5P_DEFAULT)
                                                     : H5I_INVALID_HID;
}

static hssize_t count_values(hid_t attribute)
{
    hid_t space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);

    H5Sclose(space);
    return count;
}

/* Whether the attribute is one string that begins with `start`, in any letter case. */
static bool says(struct object object, const char *name, const char *start)
{
    hid_t attribute = open_attribute(object, name);
    char fixed[TEXT_SIZE] = "", *variable = NULL;

    if (attribute < 0)
        return false;

    hid_t type = H5Aget_type(attribute);
    if (H5Tget_class(type) == H5T_STRING && count_values(attribute) == 1) {
        if (H5Tis_variable_str(type) > 0)
            H5Aread(attribute, type, (void *)&variable);
        else if (H5Tget_size(type) < sizeof fixed)
            H5Aread(attribute, type, fixed);
    }

    bool matches = strncasecmp(variable ? variable : fixed, start, strlen(start)) == 0;
    H5free_memory(variable);
    H5Tclose(type);
    H5Aclose(attribute);
    return matches;
}

/* Returns how many numbers the attribute holds, or -1 if they are too many or cannot be read. */
static hssize_t read_numbers(struct object object, const char *name, long double *numbers,
                             size_t room, bool *is_double)
{
    hid_t attribute = open_attribute(object, name);

    if (attribute < 0)
        return 0;

    hid_t type = H5Aget_type(attribute);
    H5T_class_t class = H5Tget_class(type);
    hssize_t count = class == H5T_INTEGER || class == H5T_FLOAT ? count_values(attribute) : 0;
    if (count > (hssize_t)room || (count && H5Aread(attribute, H5T_NATIVE_LDOUBLE, numbers) < 0))
        count = -1;
    if (count && is_double)
        *is_double |= class != H5T_FLOAT || H5Tget_size(type) > sizeof(float);
    H5Tclose(type);
    H5Aclose(attribute);
    return count;
}

static void find_missing(struct object object, struct netcdf_variable *variable)
{
    static const char *const names[] = {"_FillValue", "missing_value"};
    enum dtype type = variable->stored;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        hssize_t count = read_numbers(object, names[i], variable->missing + variable->missing_count,
                                      MAX_MISSING_VALUES - 1 - variable->missing_count, NULL);

        variable->is_unclear |= count < 0;
        variable->missing_count += count < 0 ? 0 : (size_t)count;
    }
    if (dtype_is_float(type) && hdf5_listing_has(object.attributes, "DIMENSION_LIST") &&
        !hdf5_listing_has(object.attributes, "_FillValue"))
        variable->missing[variable->missing_count++] = DEFAULT_FLOAT_FILL;

    /* Writers often give the attribute a wider type than the data has. */
    for (size_t i = 0; i < variable->missing_count; i++) {
        long double *value = &variable->missing[i];

        if (type == DTYPE_F32)
            *value = (float)*value;
        else if (variable->is_unsigned && *value < 0)
            *value += ldexpl(1, 8 * (int)dtypes[type].size);
    }
}

static void find_packing(struct object object, struct netcdf_variable *variable)
{
    long double scale = 1, offset = 0;
    bool is_double = variable->stored != DTYPE_F32 && dtypes[variable->stored].size > 2;
    hssize_t scales = read_numbers(object, "scale_factor", &scale, 1, &is_double);
    hssize_t offsets = read_numbers(object, "add_offset", &offset, 1, &is_double);

    /* Outside netCDF, floats with a small "scale_factor" are more likely cosmology than packed.
     * Their bounds are stricter if they stay as they are. */
    if (!offsets &&
        (!scales || (scales == 1 && fabsl(scale) <= 1 && dtype_is_float(variable->stored) &&
                     !hdf5_listing_has(object.attributes, "DIMENSION_LIST"))))
        return;
    variable->scale = (double)scale;
    variable->offset = (double)offset;
    variable->unpacked = is_double ? DTYPE_F64 : DTYPE_F32;
    variable->is_packed = scales >= 0 && offsets >= 0 && isnormal(variable->scale) &&
                          isfinite(variable->offset) && variable->stored != DTYPE_LONG_DOUBLE;
    variable->is_unclear |= !variable->is_packed;
}

bool netcdf_describe(hid_t dataset, const struct hdf5_listing *attributes,
                     const struct hdf5_type *type, struct netcdf_variable *variable)
{
    const struct object object = {dataset, attributes};

    *variable = (struct netcdf_variable){.is_scale = says(object, "CLASS", "DIMENSION_SCALE"),
                                         .stored = type->number.dtype};
    variable->is_dimension = variable->is_scale && says(object, "NAME", DIMENSION_ONLY);
    if (type->class > HDF5_FLOAT || type->number.is_wide)
        return variable->is_scale;
    variable->is_unsigned = dtype_is_signed_integer(variable->stored) && type->number.is_plain &&
                            says(object, "_Unsigned", "true");
    if (variable->is_unsigned)
        variable->stored += DTYPE_U8 - DTYPE_I8;
    find_missing(object, variable);
    find_packing(object, variable);
    return variable->is_scale || variable->is_unsigned || variable->is_packed ||
           variable->is_unclear || variable->missing_count;
}

enum netcdf_role netcdf_attribute_role(const struct netcdf_variable *owner, const char *name)
{
    bool is_scale = owner && owner->is_scale, is_packed = owner && owner->is_packed;
    const struct {
        const char *name;
        enum netcdf_role role;
    } roles[] = {
        {"_NCProperties", ATTRIBUTE_HIDDEN},
        {"_Netcdf4Coordinates", ATTRIBUTE_HIDDEN},
        {"_Netcdf4Dimid", ATTRIBUTE_HIDDEN},
        {"_nc3_strict", ATTRIBUTE_HIDDEN},
        {"REFERENCE_LIST", is_scale ? ATTRIBUTE_DERIVED : ATTRIBUTE_DATA},
        {"DIMENSION_LIST", ATTRIBUTE_STRUCTURE},
        {"CLASS", is_scale ? ATTRIBUTE_STRUCTURE : ATTRIBUTE_DATA},
        {"NAME", is_scale ? ATTRIBUTE_STRUCTURE : ATTRIBUTE_DATA},
        {"_Unsigned", owner && owner->is_unsigned ? ATTRIBUTE_HIDDEN : ATTRIBUTE_DATA},
        {"scale_factor", is_packed ? ATTRIBUTE_HIDDEN : ATTRIBUTE_EXACT},
        {"add_offset", is_packed ? ATTRIBUTE_HIDDEN : ATTRIBUTE_EXACT},
        {"_FillValue", is_packed ? ATTRIBUTE_HIDDEN : ATTRIBUTE_EXACT},
        {"missing_value", is_packed ? ATTRIBUTE_HIDDEN : ATTRIBUTE_EXACT},
    };

    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (strcmp(name, roles[i].name) == 0)
            return roles[i].role;
    return ATTRIBUTE_DATA;
}

long double netcdf_value(const struct netcdf_variable *variable, const void *stored)
{
    long double value = value_load(variable->stored, stored);

    if (!variable->is_packed)
        return value;
    for (size_t i = 0; i < variable->missing_count; i++)
        if (value == variable->missing[i])
            return NAN;
    /* In the attributes' own precision, as netCDF's readers do it. */
    if (variable->unpacked == DTYPE_F32)
        return (float)value * (float)variable->scale + (float)variable->offset;
    return (double)value * variable->scale + variable->offset;
}

void netcdf_unpack(const struct netcdf_variable *variable, void *values, size_t count)
{
    for (size_t at = count; at-- > 0;) {
        long double value = netcdf_value(variable, dtype_at(variable->stored, values, at));

        if (variable->unpacked == DTYPE_F32)
            ((float *)values)[at] = (float)value;
        else
            ((double *)values)[at] = (double)value;
    }
}
