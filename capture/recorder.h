/*
 * The library that `simverify capture` preloads into a program. cuda/ and opencl/ wrap an API's
 * calls, and tell this recorder what they did. It keeps a copy of each buffer, reads all of them
 * back after each launch, and appends the differences to the capture.
 *
 *     bool records = recorder_enter();
 *     int status = REAL(upload)(...);
 *     if (records && status == 0)
 *         recorder_copy(&to, &from, extent);
 *     recorder_leave();
 *
 * It runs inside someone else's program, so it links only libc and libzstd. What it cannot record
 * it refuses: it ends the program with a message, so that nothing passes unseen.
 */
#ifndef CAPTURE_RECORDER_H
#define CAPTURE_RECORDER_H

#include "capture/buffer.h"

/* Memory at one end of a copy. */
struct place {
    struct buffer *buffer; /* NULL for the host's. */
    uint64_t offset;       /* In the buffer, with its padding. */
    const void *host;
    uint64_t row_pitch, slice_pitch;
};

struct extent {
    uint64_t width, rows, slices;
};

enum {
    MAX_POINTERS = 4096 /* As many as fit in a CUDA kernel's 32 KiB of arguments. */
};

struct launch {
    uint32_t kernel;
    size_t pointer_count;
    struct {
        struct capture_shape shape;
        struct capture_pointer pointers[MAX_POINTERS];
    } payload;
};

/* What a new buffer holds. */
enum initial {
    INITIALLY_UNDEFINED, /* We clear it, so that it is the same in every run. */
    INITIALLY_SET,       /* We read it. */
    INITIALLY_UPLOADED   /* An upload of all of it follows. */
};

/*
 * Lets one thread in at a time, and says whether to record. Calls that a runtime makes to itself
 * are not recorded. Always call recorder_leave afterwards; the other functions go between the two.
 */
bool recorder_enter(void);
void recorder_leave(void);

static inline bool records_launches(void)
{
    return settings()->mode != CAPTURE_RESULTS_ONLY;
}

/* `name` is a variable's, or "". */
struct buffer *recorder_allocate(const struct buffer *description, const char *name,
                                 enum initial initial);

/* Call these once the device has done the work. At least one end of a copy is a buffer. */
void recorder_copy(const struct place *to, const struct place *from, struct extent extent);
void recorder_fill(const struct place *to, struct extent extent, const void *pattern, size_t size);

/*
 * Looks for writes since the last step: the host's to memory that it shares, and if
 * `has_hidden_work`, anyone's to any buffer. The device must be idle.
 */
void recorder_notice(bool has_hidden_work);

/* Each returns the number by which later records refer to it. See RECORD_KERNEL for `strings`. */
uint32_t recorder_code(enum capture_language language, const char *text, size_t size);
uint32_t recorder_kernel(uint32_t code, const char *strings, size_t size);

/* The one launch that is being described. */
struct launch *recorder_new_launch(uint32_t kernel);
void launch_add_pointer(struct launch *launch, size_t argument, size_t position,
                        struct buffer *buffer, uint64_t offset);

/* Returns whether to run it. Unless only results are recorded, wait for it before the second. */
bool recorder_launch_starts(const struct launch *launch);
void recorder_launch_ended(void);

/* For exit handlers, which must not wait for a launch that will never end. Call it from outside. */
bool recorder_is_launching(void);

/* Records that the device failed. The program goes on unrecorded, and the capture cannot pass. */
void recorder_fail(const char *api, int code);

#endif
