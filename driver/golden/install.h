/* Replaces goldens so that, whenever the process is killed, each is whole and matches the lock. */
#ifndef DRIVER_GOLDEN_INSTALL_H
#define DRIVER_GOLDEN_INSTALL_H

#include "driver/golden/lock.h"

struct replacement {
    const char *golden;
    const char *output, *hash; /* NULL to take the golden away. */
    const char *golden_hash;   /* Of the file there now, or NULL. */
    const struct provenance *provenance;
    struct counts entries; /* Its positions in the lock. install_goldens finds them. */
};

/* Changes no golden unless all the outputs could be copied. Keeps each one that it replaces. */
enum status install_goldens(struct lock *lock, struct replacement *replacements, size_t count,
                            struct error *error);

/* Copies a file, unless the copy would not have this hash. Makes the folder. */
enum status copy_checked(const char *from, const char *hash, const char *to, struct error *error);

#endif
