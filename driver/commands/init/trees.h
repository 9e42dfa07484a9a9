/*
 * `simverify init` writes the manifest for a tree that exists already. Each kind of tree has a
 * function here, which adds entries to a draft (draft.h); init.c tries them in turn. checks.h
 * chooses what a known program is checked by, and addition.h adds a draft's new entries to a
 * manifest that the user has edited. Each `root` is absolute.
 */
#ifndef DRIVER_COMMANDS_INIT_TREES_H
#define DRIVER_COMMANDS_INIT_TREES_H

#include "driver/commands/init/draft.h"

/* These two return false, and leave the draft alone, if the tree is of another kind. */
bool draft_accel_sim(struct draft *draft, const char *root);
bool draft_parboil(struct draft *draft, const char *root);

void draft_plain_folder(struct draft *draft, const char *root);

/* A suite by its name, in place of a tree. */
enum status draft_shipped(struct draft *draft, const char *name, bool captures_all,
                          struct error *error);

/* The sorted names of the folders, or else of all the other things, in `folder`. None is hidden. */
struct strings list_folder(struct draft *draft, const char *folder, bool wants_folders);

#endif
