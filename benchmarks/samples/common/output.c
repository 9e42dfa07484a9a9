#include "common/output.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Raw outputs are written straight from memory, and their goldens are little-endian."
#endif

FILE *open_output(const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        perror(path);
    return file;
}

bool close_output(FILE *file, const char *path)
{
    bool written = !ferror(file);

    if (fclose(file) == 0 && written)
        return true;
    perror(path);
    return false;
}

bool write_raw(const char *path, const uint32_t *shape, size_t rank, const void *values,
               size_t value_bytes)
{
    FILE *file = open_output(path);

    if (!file)
        return false;
    fwrite(shape, sizeof *shape, rank, file);
    fwrite(values, 1, value_bytes, file);
    return close_output(file, path);
}
