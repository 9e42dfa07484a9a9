/* HDF5 files of integer and float datasets. Anything else in a file is an error, never skipped. */
#include <hdf5.h>
#include <pthread.h>
#include <string.h>

#include "compare/kernels/kernels.h"
#include "readers/reader.h"

/* A site's HDF5 may not be thread-safe. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

struct hdf5_source {
    struct file_source opened;
    hid_t file;
    enum status status;
    struct error *error;
};

struct dataset {
    bool big_endian;
    uint64_t offset;
};

static void lock(void)
{
    pthread_mutex_lock(&library_lock);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static void unlock(void)
{
    pthread_mutex_unlock(&library_lock);
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    const struct dataset *dataset = field->detail;
    size_t size = dtypes[field->type].size;

    (void)cursor;
    TRY(file_read(&((struct file_source *)source)->file, dataset->offset + first * size, values,
                  count * size, error));
    if (dataset->big_endian)
        swap_bytes(values, count, size);
    return STATUS_OK;
}

static enum status read_box(struct source *source, const struct field *field, const struct box *box,
                            void *values, struct cursor *cursor, struct error *error)
{
    hsize_t start[MAX_RANK], counts[MAX_RANK];
    int rank = field->shape.rank;

    (void)cursor;
    for (int axis = 0; axis < rank; axis++) {
        start[axis] = box->start[axis];
        counts[axis] = box->count[axis];
    }
    lock();
    hid_t dataset = H5Dopen2(((struct hdf5_source *)source)->file, field->name, H5P_DEFAULT);
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    hid_t memory = H5Screate_simple(rank, counts, NULL);
    bool failed =
        (rank && H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, counts, NULL) < 0) ||
        H5Dread(dataset, type, memory, space, H5P_DEFAULT, values) < 0;
    H5Sclose(memory);
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(dataset);
    unlock();
    if (failed)
        return BAD_DATA(error, "%s: \"%s\" is damaged or needs a missing filter", source->path,
                        field->name);
    if (((const struct dataset *)field->detail)->big_endian)
        swap_bytes(values, box_count(&field->shape, box), dtypes[field->type].size);
    return STATUS_OK;
}

static bool find_type(hid_t type, enum dtype *found)
{
    size_t size = H5Tget_size(type), sign, exponent, exponent_bits, fraction, fraction_bits;
    bool is_integer = H5Tget_class(type) == H5T_INTEGER;

    if (H5Tget_precision(type) != 8 * size ||
        (!is_integer &&
         (H5Tget_class(type) != H5T_FLOAT ||
          H5Tget_fields(type, &sign, &exponent, &exponent_bits, &fraction, &fraction_bits) < 0)))
        return false;
    for (*found = 0; *found < DTYPE_BINARY_COUNT; ++*found) {
        const struct dtype_info *info = &dtypes[*found];

        if (info->size != size || dtype_is_integer(*found) != is_integer)
            continue;
        if (is_integer ? dtype_is_signed_integer(*found) == (H5Tget_sign(type) == H5T_SGN_2)
                       : (size_t)info->fraction_bits == fraction_bits &&
                             (size_t)(1 - info->min_exponent) == H5Tget_ebias(type))
            return true;
    }
    return false;
}

static enum status add_dataset(struct hdf5_source *hdf5, hid_t id, const char *name)
{
    struct source *source = &hdf5->opened.source;
    struct dataset *dataset = arena_alloc(&source->arena, sizeof *dataset);
    struct field field = {.name = arena_printf(&source->arena, "/%s", name), .detail = dataset};
    hid_t type = H5Dget_type(id), space = H5Dget_space(id), creation = H5Dget_create_plist(id);
    hsize_t sizes[H5S_MAX_RANK], chunk_sizes[H5S_MAX_RANK];
    uint64_t dims[H5S_MAX_RANK], chunk[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, sizes, NULL);
    H5D_layout_t layout = H5Pget_layout(creation);
    bool is_chunked = layout == H5D_CHUNKED && H5Pget_chunk(creation, rank, chunk_sizes) == rank;

    for (int axis = 0; axis < rank; axis++) {
        dims[axis] = sizes[axis];
        chunk[axis] = is_chunked ? chunk_sizes[axis] : 1;
    }

    bool supported = dataset && field.name && rank >= 0 && layout != H5D_VIRTUAL &&
                     find_type(type, &field.type) && shape_init(&field.shape, rank, dims);
    if (supported) {
        if (H5Sget_simple_extent_type(space) == H5S_NULL)
            field.shape.count = 0;
        if (is_chunked)
            field.chunk = arena_copy(&source->arena, chunk, (size_t)rank * sizeof *chunk);
        dataset->big_endian = H5Tget_order(type) == H5T_ORDER_BE;
        dataset->offset = H5Dget_offset(id);
        field.boxed = layout != H5D_CONTIGUOUS || H5Pget_external_count(creation) ||
                      H5Dget_storage_size(id) == 0;
    }
    H5Pclose(creation);
    H5Sclose(space);
    H5Tclose(type);
    if (!supported)
        return TROUBLE(hdf5->error, "%s: \"/%s\" is not a stored integer or float dataset",
                       source->path, name);
    return source_add_field(source, &field, hdf5->error);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
    struct hdf5_source *hdf5 = context;
    struct source *source = &hdf5->opened.source;
    H5O_info_t info;

    if (link->type != H5L_TYPE_HARD ||
        H5Oget_info_by_name2(root, name, &info, H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS, H5P_DEFAULT) <
            0 ||
        info.num_attrs || info.type == H5O_TYPE_NAMED_DATATYPE) {
        hdf5->status =
            TROUBLE(hdf5->error, "%s: \"/%s\" is a link or a named type, or has attributes",
                    source->path, name);
    } else if (info.type == H5O_TYPE_GROUP) {
        struct field group = {.name = arena_printf(&source->arena, "/%s", name),
                              .kind = "group",
                              .type = DTYPE_BYTES,
                              .is_container = true};

        hdf5->status =
            group.name ? source_add_field(source, &group, hdf5->error) : NO_MEMORY(hdf5->error);
    } else {
        hid_t dataset = H5Dopen2(root, name, H5P_DEFAULT);

        hdf5->status = add_dataset(hdf5, dataset, name);
        H5Dclose(dataset);
    }
    return hdf5->status != STATUS_OK;
}

static void close_hdf5(struct source *source)
{
    lock();
    H5Fclose(((struct hdf5_source *)source)->file);
    unlock();
    file_source_close(source);
}

static enum status open_hdf5(struct file *file, const struct read_options *options,
                             struct source **source, struct error *error)
{
    static const struct source_ops ops = {read_range, read_box, .finish = file_source_finish,
                                          .close = close_hdf5};
    struct hdf5_source *hdf5 = file_source_new(sizeof *hdf5, &ops, file);
    const H5L_info_t root = {.type = H5L_TYPE_HARD};

    (void)options;
    if (!hdf5)
        return NO_MEMORY(error);
    *source = &hdf5->opened.source;
    hdf5->error = error;
    lock();
    hdf5->file = H5Fopen((*source)->path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (hdf5->file < 0 || (visit(hdf5->file, ".", &root, hdf5) == 0 &&
                           H5Lvisit(hdf5->file, H5_INDEX_NAME, H5_ITER_INC, visit, hdf5) < 0))
        hdf5->status =
            BAD_DATA(error, "%s: the HDF5 file is damaged, cut short or locked", (*source)->path);
    unlock();
    return hdf5->status;
}

/* A user block puts the signature at 512 bytes, or a power of two above that. */
static bool has_signature(const struct file *file)
{
    char bytes[8];
    struct error ignored;

    for (uint64_t offset = 0; offset + sizeof bytes <= file->size;
         offset = offset ? 2 * offset : 512)
        if (file_read(file, offset, bytes, sizeof bytes, &ignored) == STATUS_OK &&
            memcmp(bytes, "\x89HDF\r\n\x1A\n", sizeof bytes) == 0)
            return true;
    return false;
}

const struct reader hdf5_reader = {
    .name = "hdf5",
    .summary = "an HDF5 file; known by its signature",
    .open = open_hdf5,
    .has_signature = has_signature,
};
