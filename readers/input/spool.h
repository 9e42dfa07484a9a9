/*
 * A spool is an input that is written first: a file in TMPDIR that has no name, and so is gone
 * however the process ends. Running out of room or past the limit is TROUBLE.
 */
#ifndef READERS_INPUT_SPOOL_H
#define READERS_INPUT_SPOOL_H

#include "readers/input/input.h"

/* Starts an empty input that stands for `origin`. It can be closed even if this fails. */
enum status spool_begin(const struct input *origin, struct input *spool, struct error *error);

/* Adds bytes at the end. Of the spools that share a file, only the newest can grow. */
enum status spool_write(struct input *spool, const void *bytes, size_t size, struct error *error);

/* Copies all that comes through `pipe->descriptor` to a new spool, which is closed on failure. */
enum status spool_pipe(const struct input *pipe, struct input *spool, struct error *error);

/* Moves a spool out of a shared file, for a library that reads a descriptor from its start. */
enum status spool_isolate(struct input *spool, struct error *error);

#endif
