/*
 * An input is bytes that can be read at any offset. This folder makes one from a file, a pipe, a
 * compressed stream or an archive's member, and says which format the bytes are in (signature.h).
 * What cannot be read by offset is first copied to a temporary file (spool.h).
 *
 *     TRY(input_open(&input, "golden.npy.zst", error));
 *     status = input_read(&input, 0, header, sizeof header, error);
 *     input_close(&input);
 *
 * Any number of threads may read at once. Reads use pread, which survives a file being cut short
 * where mmap would not.
 */
#ifndef READERS_INPUT_INPUT_H
#define READERS_INPUT_INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/status.h"

struct input {
    const char *path;   /* As the user named it. Borrowed. */
    int descriptor;     /* If it is -1, each read opens `path` anew. */
    uint64_t size;      /* After decompression. */
    struct stat opened; /* Of `path`, when it was opened. */
    uint64_t start;     /* Where the bytes begin in `descriptor`. */
    bool is_spooled;    /* The bytes are in a temporary file, not in `path`. */
    bool is_borrowed;   /* Someone else closes the descriptor. */
    int *shared_spool;  /* See input_open_in_folder. */
};

/* Opens a file, a pipe or "-" for standard input, and decompresses it if it is compressed. */
enum status input_open(struct input *input, const char *path, struct error *error);

/* Opens the bytes of a regular file as they are stored, for a hash or a copy. */
enum status input_open_stored(struct input *input, const char *path, struct error *error);

/*
 * Opens and decompresses one of many regular files, without a descriptor of its own. They share one
 * temporary file: `*shared_spool` is -1 until one needs it, and the caller closes it after them.
 */
enum status input_open_in_folder(struct input *input, const char *path, int *shared_spool,
                                 struct error *error);

void input_close(struct input *input);

/* Whether `path` is "-" or a pipe, and so can be opened only once. */
bool input_is_pipe(const char *path);

/* Part of an input. It is valid while `whole` is open, and need not be closed. */
struct input input_slice(const struct input *whole, uint64_t offset, uint64_t size);

/* Reads exactly `size` bytes. */
enum status input_read(const struct input *input, uint64_t offset, void *buffer, size_t size,
                       struct error *error);

/* Reads a stored file of at most `limit` bytes, and adds a NUL. free() `*bytes` on success. */
enum status input_load(const char *path, size_t limit, char **bytes, size_t *size,
                       struct error *error);

/* BAD_DATA if the file was written to or replaced since it was opened. */
enum status input_check_unchanged(const struct input *input, struct error *error);

#endif
