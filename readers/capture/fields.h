/* The fields of a capture, and of the others that are aligned with it. */
#ifndef READERS_CAPTURE_FIELDS_H
#define READERS_CAPTURE_FIELDS_H

#include "readers/capture/capture.h"
#include "readers/capture/element.h"
#include "readers/capture/replay.h"

struct capture {
    struct input_source base;
    struct recording recording;
    struct replay replay;
    struct capture_options options;
    bool is_golden, has_failed;

    /* Aligned captures form a list, which the golden leads. All have the leader's fields. */
    struct capture *leader, *next;
    size_t shared_steps; /* How many of the leader's it took too. The end counts as one. */
    bool is_shifted;     /* Its buffers have other addresses than the leader's. */
    uint64_t lowest_address, highest_address;
    size_t divergence; /* The first step that differs from the leader's, or SIZE_MAX. */
    struct arena slices;

    /* The values of the last field in any order that was read. */
    pthread_mutex_t sorting;
    const struct slice *sorted_slice;
    uint8_t *sorted;
};

/* A field's detail: one member of the elements in a part of a buffer, at one time. */
struct slice {
    struct capture_place place;
    uint64_t time;
    uint32_t buffer;
    uint64_t start, element_count;
    const struct element *element;
    const struct member *member;
    bool in_any_order; /* The field is then its judged elements, sorted. */
    uint64_t judged_elements;
    struct rule rule;
    struct launch launch;
};

/* Lists the fields of the leader and of all that follow it anew. */
enum status fields_list(struct capture *leader, struct error *error);

#endif
