/*
 * What each part of each buffer holds, and what to call it. Buffers have neither types nor names of
 * their own: they take them from the arguments that point into them, launch by launch.
 */
#ifndef READERS_CAPTURE_REGIONS_H
#define READERS_CAPTURE_REGIONS_H

#include "base/map.h"
#include "readers/capture/element.h"
#include "readers/capture/ptx.h"
#include "readers/capture/recording.h"

enum {
    MAX_REGIONS = 64
};

struct label {
    const char *kernel, *argument; /* NULL if it has no label. */
};

/* It ends where the next begins. */
struct region {
    uint64_t start;
    const struct element *element;
    struct label given; /* The last argument that pointed into it and may be written through. */
    uint64_t given_at;  /* That launch. */
    /* The caller sets these, from the launches that did change it. */
    struct label writer;
    double widest_bound;
};

struct region_list {
    struct region *items;
    size_t count, capacity;
};

/* Begin with `recording` and `arena` set. Names and elements live in the arena. */
struct regions {
    const struct recording *recording;
    struct arena *arena;
    struct region_list *lists; /* For each buffer. */
    struct map pointers, kernels;
};

/* Takes in the next step. */
enum status regions_step(struct regions *regions, const struct step *step, struct error *error);

/* The buffer's regions, at least one, as a step changes it. `launch` is NULL if it is no launch. */
enum status regions_of(struct regions *regions, uint32_t buffer, const struct step *launch,
                       struct region_list **list, struct error *error);

void regions_clear(struct regions *regions);

#endif
