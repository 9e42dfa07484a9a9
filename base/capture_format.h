/*
 * The capture file, which capture/ writes and readers/capture/ reads. docs/capture.md describes it.
 *
 * After the signature come records, each a `struct capture_record` and then a payload, which is
 * one Zstandard frame or nothing. Numbers are little-endian. Code, kernels and buffers are numbered
 * from 1 in the order of their records.
 */
#ifndef BASE_CAPTURE_FORMAT_H
#define BASE_CAPTURE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CAPTURE_MARK "\x89SVCAP\n"
#define CAPTURE_SIGNATURE CAPTURE_MARK "\1" /* The last byte is the version. */

/* How `simverify capture` instructs the library. */
#define CAPTURE_FILE_VARIABLE "SIMVERIFY_CAPTURE_FILE"
#define CAPTURE_MODE_VARIABLE "SIMVERIFY_CAPTURE_MODE"
#define CAPTURE_GOLDEN_VARIABLE "SIMVERIFY_CAPTURE_GOLDEN"
#define CAPTURE_LAUNCH_VARIABLE "SIMVERIFY_CAPTURE_LAUNCH"
#define CAPTURE_COMMAND_VARIABLE "SIMVERIFY_CAPTURE_COMMAND"

enum {
    CAPTURE_SIGNATURE_SIZE = 8,
    CAPTURE_PAGE_SIZE = 64 << 10, /* No difference crosses a multiple of this in its buffer. */
    CAPTURE_MAX_PAYLOAD = 64 << 20,
    CAPTURE_EXIT_REFUSED = 125,
};

enum capture_mode {
    CAPTURE_FULL,
    CAPTURE_RESULTS_ONLY,
    CAPTURE_GOLDEN_UPLOADS,
    CAPTURE_FOLLOW,
    CAPTURE_MODE_COUNT
};

enum capture_language {
    CAPTURE_PTX,
    CAPTURE_OPENCL_C
};

enum capture_kind {
    RECORD_START = 1, /* `number` is the mode, and `extra` the only launch run. The command line. */
    RECORD_CODE,      /* `number` is the language. The text. */
    RECORD_KERNEL,    /* `number` is its code. Its symbol, its name, then each argument's name and
                         type, all ending in NUL. */
    RECORD_FREE,      /* `number` is the buffer. */

    /* Steps: what the program asked for. Each lasts until the next RECORD_DONE. */
    RECORD_ALLOCATE, /* `offset` is the address, `extra` the size of a row. A variable's name. */
    RECORD_UPLOAD,   /* `size` bytes at `offset` in buffer `number`. A fill is an upload too. */
    RECORD_COPY,     /* The same, from buffer `extra`. */
    RECORD_DOWNLOAD,
    RECORD_LAUNCH, /* Kernel `number`, skipped if `extra` is 1. A capture_shape, then pointers. */
    RECORD_DONE,

    /* Pages: `size` bytes at `offset` in buffer `number`, XORed with what was there before. */
    RECORD_WRITTEN,  /* By the host. */
    RECORD_CHANGED,  /* By the device. */
    RECORD_RESTORED, /* To the golden's values. */
    RECORD_READ,     /* No change: it is not 0 where a download held what the device had changed. */

    RECORD_FAILED,  /* The device reported an error, and nothing more was recorded. The reason. */
    RECORD_REFUSED, /* The program did something that cannot be recorded. The reason. */
    RECORD_END,
};

struct capture_record {
    uint32_t kind, number;
    uint64_t offset, size, extra;
    uint32_t plain_size, stored_size; /* Of the payload. */
    uint64_t checksum;
};

/* If the block is all 0, the runtime chose it, and the grid counts threads. */
struct capture_shape {
    uint64_t grid[3], block[3];
};

/* A pointer that lies `position` bytes into an argument. */
struct capture_pointer {
    uint16_t argument, position;
    uint32_t buffer;
    uint64_t offset;
};

static inline bool capture_is_step(uint32_t kind)
{
    return kind >= RECORD_ALLOCATE && kind <= RECORD_LAUNCH;
}

static inline bool capture_is_page(uint32_t kind)
{
    return kind >= RECORD_WRITTEN && kind <= RECORD_READ;
}

/* Each round can be undone, so a change to any one word changes the result. */
static inline uint64_t capture_hash(uint64_t hash, const void *data, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;

        if (size - at >= sizeof word)
            memcpy(&word, (const char *)data + at, sizeof word);
        else
            memcpy(&word, (const char *)data + at, size - at);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* It covers all earlier records too, except in a refusal, which another process may append. */
static inline uint64_t capture_checksum(uint64_t previous, const struct capture_record *record,
                                        const void *stored)
{
    uint64_t hash = capture_hash(record->kind == RECORD_REFUSED ? 0 : previous, record,
                                 offsetof(struct capture_record, checksum));

    return capture_hash(hash, stored, record->stored_size);
}

#endif
