/* The public functions that save a buffer. */
#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/save.h"
#include "library/call.h"
#include "readers/hdf5/library.h"

enum {
    NPY_ALIGNMENT = 64,
    NPY_PREFIX_BYTES = 10,
    HDF5_METADATA_BYTES = 64 << 10
};

struct saving {
    const char *path, *dataset;
    struct field field;
};

/* NumPy has no codes for bfloat16 and the 8-bit floats, and saves them as anonymous bytes. */
static void npy_type(const struct field *field, char *text, size_t size)
{
    enum dtype type = field->type;
    bool is_anonymous = type == DTYPE_BF16 || type == DTYPE_E4M3FN || type == DTYPE_E5M2;

    append(text, size, "%s%c%zu", is_anonymous ? "|" : "<",
           field->is_complex ? 'c'
           : is_anonymous    ? 'V'
                             : dtypes[type].name[0],
           dtypes[type].size << field->is_complex);
}

static enum status write_npy(FILE *out, const char *draft, const void *saving, struct error *error)
{
    const struct field *field = &((const struct saving *)saving)->field;
    char header[512] = "{'descr': '";

    (void)draft, (void)error;
    npy_type(field, header, sizeof header);
    append(header, sizeof header, "', 'fortran_order': False, 'shape': (");
    for (int axis = 0; axis < field->shape.rank - field->is_complex; axis++)
        append(header, sizeof header, "%" PRIu64 ", ", field->shape.dims[axis]);
    append(header, sizeof header, "), }");

    int length =
        (NPY_PREFIX_BYTES + (int)strlen(header) + NPY_ALIGNMENT) / NPY_ALIGNMENT * NPY_ALIGNMENT -
        NPY_PREFIX_BYTES;
    fprintf(out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length % 256, length / 256, length - 1, header);
    if (field->shape.count)
        fwrite(field->detail, dtypes[field->type].size, field->shape.count, out);
    return STATUS_OK;
}

static hid_t hdf5_number(enum dtype number)
{
    const struct dtype_info *info = &dtypes[number];
    size_t bits = 8 * info->size, fraction = (size_t)info->fraction_bits;
    hid_t type = H5Tcopy(!dtype_is_integer(number)         ? H5T_IEEE_F64LE
                         : dtype_is_signed_integer(number) ? H5T_STD_I64LE
                                                           : H5T_STD_U64LE);

    if (!dtype_is_integer(number)) {
        H5Tset_fields(type, bits - 1, fraction, bits - 1 - fraction, 0, fraction);
        H5Tset_ebias(type, (size_t)(1 - info->min_exponent));
    }
    H5Tset_size(type, info->size);
    return type;
}

/* Complex numbers are saved as h5py saves them. */
static hid_t hdf5_type(const struct field *field)
{
    hid_t number = hdf5_number(field->type);

    if (!field->is_complex)
        return number;

    hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * dtypes[field->type].size);
    H5Tinsert(pair, "r", 0, number);
    H5Tinsert(pair, "i", dtypes[field->type].size, number);
    H5Tclose(number);
    return pair;
}

static bool write_dataset(const struct saving *saving, const char *draft)
{
    const struct field *field = &saving->field;
    int rank = field->shape.rank - field->is_complex;
    hsize_t dims[MAX_RANK];

    for (int axis = 0; axis < rank; axis++)
        dims[axis] = field->shape.dims[axis];

    hid_t access = H5Pcreate(H5P_FILE_ACCESS), links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_file_locking(access, false, true); /* Nobody else knows the draft's name. */
    H5Pset_create_intermediate_group(links, true);

    hid_t file = H5Fcreate(draft, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t type = hdf5_type(field), space = H5Screate_simple(rank, dims, NULL);
    hid_t dataset = H5Dcreate2(file, saving->dataset, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    bool written = !field->shape.count ||
                   H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, field->detail) >= 0;

    written &= H5Dclose(dataset) >= 0;
    written &= H5Fclose(file) >= 0;
    H5Sclose(space);
    H5Tclose(type);
    H5Pclose(links);
    H5Pclose(access);
    return written;
}

static enum status write_hdf5(FILE *out, const char *draft, const void *context,
                              struct error *error)
{
    const struct saving *saving = context;
    uint64_t bytes = saving->field.shape.count * dtypes[saving->field.type].size;

    if (!saving->dataset)
        return TROUBLE(error, "the dataset's name is null");
    /* HDF5 cannot close a file on a full disk, so find that out first. */
    errno = posix_fallocate(fileno(out), 0, (off_t)(bytes + HDF5_METADATA_BYTES));
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return cannot_write(saving->path, error);
    hdf5_lock();
    bool written = write_dataset(saving, draft);
    hdf5_unlock();
    return written ? STATUS_OK
                   : TROUBLE(error, "cannot write a dataset named \"%s\" to %s", saving->dataset,
                             saving->path);
}

static enum status check_path(const char *path, struct error *error)
{
    struct stat existing;

    if (!path)
        return TROUBLE(error, "the path is null");
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return TROUBLE(error, "cannot write %s: it is not a regular file", path);
    return STATUS_OK;
}

static const simverify_result *save_array(const char *path, const char *dataset,
                                          const simverify_array *array, struct content content)
{
    struct saving saving = {.path = path, .dataset = dataset};
    struct call call = call_begin();
    uint64_t dims[MAX_RANK];
    enum status status = array_field(array, "the array", dims, &saving.field, &call.error);

    content.context = &saving;
    if (status == STATUS_OK)
        status = check_path(path, &call.error);
    if (status == STATUS_OK)
        status = save_file(path, content, &call.error);
    return call_end(&call, status);
}

const simverify_result *simverify_write_npy(const char *path, const simverify_array *array)
{
    return save_array(path, NULL, array, (struct content){.write = write_npy});
}

const simverify_result *simverify_write_hdf5(const char *path, const char *dataset,
                                             const simverify_array *array)
{
    return save_array(path, dataset, array, (struct content){.write = write_hdf5});
}
