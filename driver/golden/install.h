/* Replaces goldens so that, whenever the process is killed, each is whole and matches the lock. */
#ifndef DRIVER_GOLDEN_INSTALL_H
#define DRIVER_GOLDEN_INSTALL_H

#include "driver/golden/lock.h"

struct replacement {
    const char *golden; /* Under the lock's folder. */
    const char *output, *hash;
    const char *golden_hash; /* Of the file there now; "" if there is none. */
    json_t *provenance;      /* Borrowed. */
};

/* Changes no golden unless all the outputs could be copied. Keeps each one that it replaces. */
enum status install_goldens(struct lock *lock, const struct replacement *replacements, size_t count,
                            struct error *error);

#endif
