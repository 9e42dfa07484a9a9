/* Adds what is new in a draft to a manifest, by editing its lines, so that all the rest stays. */
#ifndef DRIVER_COMMANDS_INIT_ADDITION_H
#define DRIVER_COMMANDS_INIT_ADDITION_H

#include "driver/commands/init/draft.h"
#include "driver/manifest/manifest.h"

struct addition {
    struct manifest manifest;
    const struct node *root;
    struct strings added; /* The names of the new benchmarks. */
};

/* Reads the manifest, and tells the draft what that has chosen already. */
enum status addition_begin(struct addition *addition, const char *path, struct draft *draft,
                           struct error *error);

/* Leaves the file as it is unless the edited one lists exactly the old benchmarks and the new. */
enum status addition_save(struct addition *addition, const struct draft *draft,
                          struct error *error);

#endif
