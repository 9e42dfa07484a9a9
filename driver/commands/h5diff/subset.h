/* A field seen through a subset, [START;STRIDE;COUNT;BLOCK], of its dataset's axes. */
#ifndef DRIVER_COMMANDS_H5DIFF_SUBSET_H
#define DRIVER_COMMANDS_H5DIFF_SUBSET_H

#include "compare/model/source.h"

struct subset {
    int rank;
    uint64_t start[MAX_RANK], stride[MAX_RANK], count[MAX_RANK], block[MAX_RANK];
};

struct subset_view {
    struct source source;
    struct field field;
    uint64_t dims[MAX_RANK];
    struct view whole;
    const struct subset *subset;
};

/* `text` is what follows the '['. */
enum status subset_parse(const char *text, const struct shape *shape, struct subset *subset,
                         struct error *error);

/* The dataset's coordinate for the subset's coordinate `at`. */
uint64_t subset_coordinate(const struct subset *subset, int axis, uint64_t at);

/* The result lives in `storage`. */
struct view subset_view(struct view whole, const struct subset *subset,
                        struct subset_view *storage);

#endif
