/* Apart from output.h, so that only the samples that write HDF5 need the library. */
#ifndef SAMPLES_OUTPUT_HDF5_H
#define SAMPLES_OUTPUT_HDF5_H

#include <stdbool.h>
#include <stddef.h>

/* Writes a file of one float dataset. Says why on standard error before it returns false. */
bool write_hdf5(const char *path, const char *dataset_name, size_t rows, size_t columns,
                const void *values);

#endif
