/* A regular file, read by offset. pread survives a file being cut short, where mmap would not. */
#ifndef READERS_INPUT_INPUT_H
#define READERS_INPUT_INPUT_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/status.h"

/* Any number of threads may read at once. */
struct input {
    const char *path; /* Borrowed. */
    int descriptor;
    uint64_t size;
    struct stat opened;
};

/* BAD_DATA if it is missing or not a regular file. Never waits on a FIFO. */
enum status input_open_stored(struct input *file, const char *path, struct error *error);
void input_close(struct input *file);

/* Reads exactly `size` bytes. */
enum status input_read(const struct input *file, uint64_t offset, void *buffer, size_t size,
                       struct error *error);

/* Reads a whole file of at most `limit` bytes, and adds a NUL. free() `*bytes` on success. */
enum status input_load(const char *path, size_t limit, char **bytes, size_t *size,
                       struct error *error);

/* BAD_DATA if the file was written to or replaced since it was opened. */
enum status input_check_unchanged(const struct input *file, struct error *error);

#endif
