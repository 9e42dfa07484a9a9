/*
 * A capture as a source. Its fields are in the order of the run, and are named
 * KERNEL/ARGUMENT/launch N for what a launch changed, and KERNEL/ARGUMENT/copy N for what the host
 * read back. Each spans a buffer, or a part of one. Elements that neither capture changed read as
 * 0, and are not counted.
 *
 *     recording.c  indexes the file      regions.c  gives buffers their types and names
 *     replay.c     rebuilds memory       fields.c   lists the fields of aligned captures
 *     values.c     reads a field         capture.c  is the reader, and compares the steps
 *
 * This header has what a report needs beyond the values.
 */
#ifndef READERS_CAPTURE_CAPTURE_H
#define READERS_CAPTURE_CAPTURE_H

#include "base/capture_format.h"
#include "readers/interface/interface.h"

enum capture_work {
    WORK_LAUNCH,
    WORK_DOWNLOAD,
    WORK_UNSEEN /* A library with a runtime of its own changed the buffer. */
};

/* Where in the run something happened. */
struct capture_place {
    enum capture_work work;
    uint64_t launch;                   /* For other work, the last launch before it. */
    uint64_t copy;                     /* Which download it is, from 1. */
    const char *kernel, *argument;     /* For a download, those that wrote the values. Or NULL. */
    const char *member;                /* Of a structure, or "". */
    const char *label;                 /* A pattern for the field at every launch. */
    const struct capture_shape *shape; /* Of a launch. */
    bool is_untyped;
};

struct capture_facts {
    enum capture_mode mode;
    uint64_t only_launch, launch_count;
    const char *command; /* Quoted for a shell. */
    bool is_whole;       /* It took the golden's steps, to the end. */
    bool is_stuck;       /* It ends inside the stray launch. */
    /* The launch that differs from the golden's or never ended. Its number is 0 if none does. */
    struct capture_place stray_launch;
};

enum {
    CAPTURE_SHAPE_TEXT_SIZE = 160
};

/* For example "grid 4x4, block 16x16". */
void capture_shape_format(const struct capture_shape *shape, char text[CAPTURE_SHAPE_TEXT_SIZE]);

bool source_is_capture(const struct source *source);

/* These need a capture. Everything that they give lives as long as the source. */
struct capture_facts capture_facts(const struct source *source);
const struct capture_place *capture_place_of(const struct field *field);

/* Whether two aligned fields that differ hold the same elements in another order. */
enum status capture_is_reordered(struct view golden, struct view actual, bool *is_reordered,
                                 struct error *error);

/* Whether the host gave two aligned captures different data before this field's step. */
enum status capture_uploads_differ(struct view golden, struct source *actual, bool *differ,
                                   struct error *error);

/* The kernel of each launch in turn. It has no opcodes unless the capture holds its PTX. */
typedef void launch_visitor(void *context, uint64_t launch, const char *kernel,
                            struct strings opcodes);
enum status capture_each_launch(struct source *source, launch_visitor *visit, void *context,
                                struct error *error);

/* Checks a user's "GLOB=TYPE". */
enum status capture_check_element_type(const char *setting, struct error *error);

#endif
