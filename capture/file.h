/* Appends records to the capture. Whatever cannot be recorded ends the program. */
#ifndef CAPTURE_FILE_H
#define CAPTURE_FILE_H

#include "base/capture_format.h"
#include "base/status.h"

/* What `simverify capture` asked for. */
struct settings {
    const char *path; /* NULL if the library is to stay idle. */
    const char *golden, *command;
    enum capture_mode mode;
    uint64_t only_launch; /* Or 0. */
};

const struct settings *settings(void);

/* The first record claims the file for this process. */
void file_append(struct capture_record record, const void *payload, size_t size);

/* Whether this process has claimed the file. One that was forked from it has not. */
bool file_is_ours(void);

/* Adds bytes to a page record of this kind. Neighbours share one, until any other is appended. */
void file_add_to_page(enum capture_kind kind, uint32_t buffer, uint64_t offset,
                      const uint8_t *bytes, size_t size);

/* Says why on standard error and in the capture, and ends the program. */
_Noreturn void refuse(const char *format, ...) PRINTF_LIKE(1);

/* Returns `memory`, or refuses if it is NULL. */
void *needed(void *memory) __attribute__((returns_nonnull));

static inline uint64_t smaller(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

#endif
