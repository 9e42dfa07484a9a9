/* A regular file, read by offset. pread survives a file being cut short, where mmap would not. */
#ifndef READERS_INPUT_FILE_H
#define READERS_INPUT_FILE_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/status.h"

/* Any number of threads may read at once. */
struct file {
    const char *path; /* Borrowed. */
    int descriptor;
    uint64_t size;
    struct stat opened;
};

/* BAD_DATA if it is missing or not a regular file. Never waits on a FIFO. */
enum status file_open(struct file *file, const char *path, struct error *error);
void file_close(struct file *file);

/* Reads exactly `size` bytes. */
enum status file_read(const struct file *file, uint64_t offset, void *buffer, size_t size,
                      struct error *error);

/* Reads a whole file of at most `limit` bytes, and adds a NUL. free() `*bytes` on success. */
enum status file_load(const char *path, size_t limit, char **bytes, size_t *size,
                      struct error *error);

/* BAD_DATA if the file was written to or replaced since it was opened. */
enum status file_check_unchanged(const struct file *file, struct error *error);

#endif
