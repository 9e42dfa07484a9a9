/* A manifest in the making, with what had to be left out of it. */
#ifndef DRIVER_COMMANDS_INIT_DRAFT_H
#define DRIVER_COMMANDS_INIT_DRAFT_H

#include <stdio.h>

#include "readers/reader.h"

/* Zero-initialise. All text is kept. */
struct draft {
    const char *kind;             /* Of tree, as in "an Accel-Sim tree". */
    const char *outputs, *golden; /* Absolute. */
    struct strings lines;         /* Of the list of benchmarks. */
    size_t entry_count;
    struct strings unplaced, unblessed;
};

/* Whether an entry, or the manifest's top, can hold the path. If not, it is listed as unplaced. */
bool draft_admits(struct draft *draft, const char *path);
bool draft_admits_folder(struct draft *draft, const char *path);

void draft_entry(struct draft *draft, const char *name);
void draft_key(struct draft *draft, const char *key, const char *value);
void draft_comment(struct draft *draft, const char *comment);
void draft_reader(struct draft *draft, const struct reader *reader);

/* Paths under the two folders: one output, or several. A golden that is absent gets listed. */
void draft_outputs(struct draft *draft, struct strings outputs, struct strings goldens);
void draft_output(struct draft *draft, const char *output, const char *golden);

void draft_unplaced(struct draft *draft, const char *path, const char *reason);

void draft_write(FILE *out, const void *draft);

/* The two lists, with `prefix` before each line. */
void draft_write_lists(FILE *out, const struct draft *draft, const char *prefix);

#endif
