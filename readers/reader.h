/*
 * Opens a file, a pipe or a folder as a source, with the reader that its signature or the user
 * names. This is all that callers need:
 *
 *     TRY(reader_open("golden.npy", &(struct read_options){.is_golden = true}, &source, error));
 *
 * Below this folder's top come the formats (binary/, text/, hdf5/, ...), below them what they all
 * implement (interface/), and at the bottom the bytes (input/).
 */
#ifndef READERS_READER_H
#define READERS_READER_H

#include "readers/interface/interface.h"

/* `*source` is NULL unless this succeeds. A pipe can be opened only once: see input_is_pipe. */
enum status reader_open(const char *path, const struct read_options *options,
                        struct source **source, struct error *error);

/* The same for an open input, which stays open, and must outlive the source. */
enum status reader_open_input(const struct input *input, const struct read_options *options,
                              struct source **source, struct error *error);

/* The built-in readers; NULL after the last. */
const struct reader *reader_at(size_t position);

/* By name, in any letter case. NULL if there is none. */
const struct reader *reader_find(const char *name);

/* NULL unless the input has the signature of a format that is read. */
const struct reader *reader_by_signature(const struct input *input);

/* Gives a benchmark's default tolerance to the data fields that have none. */
void reader_give_rule(const struct reader *reader, struct source *source);

#endif
