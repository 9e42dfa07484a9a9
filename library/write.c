/* The public functions that save a buffer. */
#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "library/result.h"
#include "readers/hdf5/library.h"

enum {
    NPY_ALIGNMENT = 64,
    NPY_PREFIX_BYTES = 10,
    HDF5_METADATA_BYTES = 64 << 10
};

struct saving {
    const char *path, *dataset;
    char draft[PATH_MAX]; /* Written first, then renamed to `path`. */
    struct field field;
    struct error *error;
};

static enum status cannot_write(const struct saving *saving)
{
    return TROUBLE(saving->error, "cannot write %s: %s", saving->path, strerror(errno));
}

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

static enum status write_npy(const struct saving *saving, FILE *out)
{
    const struct field *field = &saving->field;
    char header[512] = "{'descr': '";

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
    return ferror(out) ? cannot_write(saving) : STATUS_OK;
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

static bool write_dataset(const struct saving *saving)
{
    const struct field *field = &saving->field;
    int rank = field->shape.rank - field->is_complex;
    hsize_t dims[MAX_RANK];

    for (int axis = 0; axis < rank; axis++)
        dims[axis] = field->shape.dims[axis];

    hid_t access = H5Pcreate(H5P_FILE_ACCESS), links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_file_locking(access, false, true); /* Nobody else knows the draft's name. */
    H5Pset_create_intermediate_group(links, true);

    hid_t file = H5Fcreate(saving->draft, H5F_ACC_TRUNC, H5P_DEFAULT, access);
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

static enum status write_hdf5(const struct saving *saving, FILE *out)
{
    uint64_t bytes = saving->field.shape.count * dtypes[saving->field.type].size;

    if (!saving->dataset)
        return TROUBLE(saving->error, "the dataset's name is null");
    /* HDF5 cannot close a file on a full disk, so find that out first. */
    errno = posix_fallocate(fileno(out), 0, (off_t)(bytes + HDF5_METADATA_BYTES));
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return cannot_write(saving);
    hdf5_lock();
    bool written = write_dataset(saving);
    hdf5_unlock();
    return written ? STATUS_OK
                   : TROUBLE(saving->error, "cannot write a dataset named \"%s\" to %s",
                             saving->dataset, saving->path);
}

static enum status save(struct saving *saving, enum status (*write)(const struct saving *, FILE *))
{
    struct stat existing;
    struct timespec now;

    if (!saving->path)
        return TROUBLE(saving->error, "the path is null");
    if (stat(saving->path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return TROUBLE(saving->error, "cannot write %s: it is not a regular file", saving->path);
    /* The address tells threads apart, and the time machines that share the folder. */
    clock_gettime(CLOCK_REALTIME, &now);
    append(saving->draft, sizeof saving->draft, "%s.%d-%" PRIxPTR "-%ld", saving->path,
           (int)getpid(), (uintptr_t)saving, now.tv_nsec);

    FILE *out = fopen(saving->draft, "wxe");
    if (!out)
        return cannot_write(saving);

    enum status status = write(saving, out);
    if (status == STATUS_OK && (fflush(out) != 0 || fsync(fileno(out)) != 0))
        status = cannot_write(saving);
    if (fclose(out) != 0 && status == STATUS_OK)
        status = cannot_write(saving);
    if (status == STATUS_OK && rename(saving->draft, saving->path) != 0)
        status = cannot_write(saving);
    if (status != STATUS_OK)
        unlink(saving->draft);
    return status;
}

static const simverify_result *save_array(const char *path, const char *dataset,
                                          const simverify_array *array,
                                          enum status (*write)(const struct saving *, FILE *))
{
    struct error error;
    struct saving saving = {.path = path, .dataset = dataset, .error = &error};
    uint64_t dims[MAX_RANK];
    enum status status = array_field(array, "the array", dims, &saving.field, &error);

    if (status == STATUS_OK)
        status = save(&saving, write);
    return result_hand_over(&(struct result){.shown.verdict = SIMVERIFY_PASS}, status, &error);
}

const simverify_result *simverify_write_npy(const char *path, const simverify_array *array)
{
    return save_array(path, NULL, array, write_npy);
}

const simverify_result *simverify_write_hdf5(const char *path, const char *dataset,
                                             const simverify_array *array)
{
    return save_array(path, dataset, array, write_hdf5);
}
