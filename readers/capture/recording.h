/* The index of a capture: its kernels, buffers and steps, and where each page of changes lies. */
#ifndef READERS_CAPTURE_RECORDING_H
#define READERS_CAPTURE_RECORDING_H

#include "base/arena.h"
#include "base/capture_format.h"
#include "readers/input/input.h"

/* A time is a step's position times PHASE_COUNT, plus one of these. */
enum phase {
    PHASE_BEFORE, /* What was found changed before the step began. */
    PHASE_RESTORED_BEFORE,
    PHASE_DURING,
    PHASE_RESTORED_AFTER,
    PHASE_COUNT
};

struct code {
    enum capture_language language;
    const char *text;
};

struct argument {
    const char *name, *type; /* Either may be "". */
};

struct kernel {
    const char *symbol, *name;
    struct code code; /* Its text is NULL if there is none. */
    const struct argument *arguments;
    size_t argument_count;
};

struct buffer {
    const char *name; /* A variable's, or "". */
    uint64_t address, size, row_size;
    size_t allocated_at, freed_at; /* Steps. The second is SIZE_MAX if it never is. */
};

struct step {
    enum capture_kind kind;
    uint32_t number; /* Of its buffer, or of a launch's kernel. */
    uint64_t offset, size, extra;
    uint64_t launch; /* How many launches there are up to and including this step. */
    const struct capture_shape *shape;
    const struct capture_pointer *pointers;
    size_t pointer_count;
};

struct page_record {
    uint64_t time, offset, file_offset;
    uint32_t kind, buffer, size, stored_size;
};

#define GROWING_LIST(type)                                                                         \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

struct page_records {
    struct page_record *items;
    size_t count, capacity;
};

struct recording {
    const struct input *file;
    struct arena arena;
    enum capture_mode mode;
    uint64_t only_launch;
    const char *command;

    GROWING_LIST(struct code) codes;
    GROWING_LIST(struct kernel) kernels;
    GROWING_LIST(struct buffer) buffers;
    GROWING_LIST(struct step) steps;
    GROWING_LIST(uint32_t) frees; /* Buffers, in the order in which they were freed. */
    struct page_records changes;  /* By buffer, page and time. */
    struct page_records marks;    /* Those that say what is judged, by time, buffer and page. */

    bool is_in_step; /* The last step never ended. */
    bool has_end;
    const char *failure; /* The device's error, or NULL. */
};

/* Reads the whole file, and checks every checksum. Clear `recording` even if this fails. */
enum status recording_read(struct recording *recording, const struct input *file,
                           struct error *error);
void recording_clear(struct recording *recording);

/* The first in each list that is at or after this place. */
size_t recording_find_change(const struct recording *recording, uint32_t buffer, uint64_t page);
size_t recording_find_mark(const struct recording *recording, uint64_t time, uint32_t buffer,
                           uint64_t page);

static inline uint64_t page_of(const struct page_record *record)
{
    return record->offset / CAPTURE_PAGE_SIZE;
}

static inline const struct buffer *buffer_numbered(const struct recording *recording,
                                                   uint32_t number)
{
    return &recording->buffers.items[number - 1];
}

static inline const struct kernel *kernel_of(const struct recording *recording,
                                             const struct step *launch)
{
    return &recording->kernels.items[launch->number - 1];
}

static inline uint64_t launch_count(const struct recording *recording)
{
    return recording->steps.count ? recording->steps.items[recording->steps.count - 1].launch : 0;
}

/* Makes room for one more item. If memory runs out, it returns `items` and `*capacity` stays. */
void *list_grown(void *items, size_t count, size_t *capacity, size_t size);

/* Appends to a list, and is false if memory runs out. */
#define LIST_ADD(list, ...)                                                                        \
    ((list).items =                                                                                \
         list_grown((list).items, (list).count, &(list).capacity, sizeof *(list).items),           \
     (list).count < (list).capacity && ((list).items[(list).count++] = (__VA_ARGS__), true))

#endif
