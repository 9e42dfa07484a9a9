#include "common/output_hdf5.h"

#include <hdf5.h>
#include <stdio.h>

static hid_t create_dataset(hid_t file, const char *name, const hsize_t shape[2])
{
    hid_t space = H5Screate_simple(2, shape, NULL);
    hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    hid_t dataset = H5I_INVALID_HID;

    /* Without a timestamp, writing the same values again gives the same bytes. */
    if (H5Pset_obj_track_times(properties, false) >= 0)
        dataset =
            H5Dcreate2(file, name, H5T_IEEE_F32LE, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    H5Pclose(properties);
    H5Sclose(space);
    return dataset;
}

static bool write_dataset(hid_t file, const char *name, const hsize_t shape[2], const void *values)
{
    hid_t dataset = create_dataset(file, name, shape);

    if (dataset < 0)
        return false;

    bool written = H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;

    return H5Dclose(dataset) >= 0 && written;
}

bool write_hdf5(const char *path, const char *dataset_name, size_t rows, size_t columns,
                const void *values)
{
    const hsize_t shape[] = {rows, columns};

    /* After a failed write, HDF5 1.10 crashes in its own exit handler. */
    H5dont_atexit();

    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);

    if (file >= 0) {
        bool written = write_dataset(file, dataset_name, shape, values);

        if (H5Fclose(file) >= 0 && written)
            return true;
    }
    fprintf(stderr, "%s: cannot write the HDF5 file\n", path);
    return false;
}
