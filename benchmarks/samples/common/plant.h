/* Turns the value of BUG into the bug that one sample runs with. */
#ifndef SAMPLES_PLANT_H
#define SAMPLES_PLANT_H

#include "common/bug.h"

struct planted_bug {
    enum bug id;
    const char *name;
    const char *sample_name;
    const char *effect;
};

/*
 * The result's id is BUG_NONE if `setting` is null, empty or names another sample's bug.
 * An unknown setting lists the valid ones on standard error and returns null.
 */
const struct planted_bug *choose_bug(const char *setting, const char *sample_name);

#endif
