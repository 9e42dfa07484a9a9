/*
 * A folder as one source. Each file is opened as a source of its own, and its fields are shown
 * under its name: "step1/model.pt/fc.weight", or just "layer2.npy" for a file that is one nameless
 * array. A file that cannot be read is a field with a flaw, so it fails unless it is excluded. No
 * file is kept open between reads.
 */
#ifndef READERS_FOLDER_FOLDER_H
#define READERS_FOLDER_FOLDER_H

#include "readers/interface/interface.h"

/* Chooses a reader for one file, and opens it. `*source` is NULL unless it succeeds. */
typedef enum status file_opener(const struct input *input, const struct read_options *options,
                                struct source **source, struct error *error);

/* Sets `*source` as soon as there is one to close, even if it then fails. */
enum status folder_open(const char *path, const struct read_options *options,
                        file_opener *open_file, struct source **source, struct error *error);

#endif
