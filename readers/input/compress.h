/* Compression, for a golden whose name promises it. */
#ifndef READERS_INPUT_COMPRESS_H
#define READERS_INPUT_COMPRESS_H

#include "readers/input/input.h"

/* ".gz", ".zst", ".xz", ".bz2", and then NULL. */
const char *compressed_suffix_at(size_t index);

/* The one that `path` ends with, or "". */
const char *compressed_suffix(const char *path);

/* Replaces an open input with its bytes in the format of `suffix`. Close it even on failure. */
enum status input_compress(struct input *input, const char *suffix, struct error *error);

#endif
