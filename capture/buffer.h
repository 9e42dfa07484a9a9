/* The device's buffers, and our copy of each. Every change to a copy goes into the capture. */
#ifndef CAPTURE_BUFFER_H
#define CAPTURE_BUFFER_H

#include "capture/file.h"

struct buffer;

/* How an API reaches its memory. Each returns 0 or the API's error code. */
struct device {
    int (*read)(const struct buffer *buffer, uint64_t offset, size_t size, void *to);
    int (*write)(const struct buffer *buffer, uint64_t offset, size_t size, const void *from);
};

enum memory {
    MEMORY_DEVICE,
    MEMORY_CONSTANT, /* Kernels cannot write it. */
    MEMORY_MANAGED,  /* The host writes this and the next without a call that we could see. */
    MEMORY_PINNED,
};

/* Offsets and sizes leave out the padding of pitched memory, which differs between devices. */
struct buffer {
    const struct device *device;
    enum memory memory;
    void *handle, *owner; /* The API's own. Memory that the host shares is at `handle`. */
    uint64_t address;     /* Or 0 if kernels are given none. */
    uint64_t size;
    uint64_t row_size, pitch; /* Both are 0 unless it is pitched. */

    uint32_t number;
    uint8_t *contents;
    uint8_t *is_result;     /* For each byte: not 0 if the device wrote it last. */
    uint64_t last_launch;   /* The last that had it as an argument, or 0. */
    unsigned writable_maps; /* While the host has it mapped, its contents are undefined. */
    struct buffer *next;
};

/* The live buffers, oldest first. */
extern struct buffer *buffers;

struct buffer *buffer_add(const struct buffer *description);
void buffer_remove(struct buffer *buffer);

/* The buffer that holds this address, or NULL. */
struct buffer *buffer_at(uint64_t address);

/*
 * Turns an offset with padding into one without. Returns for how many bytes the two run side by
 * side, or else how many bytes of padding follow.
 */
uint64_t buffer_unpad(const struct buffer *buffer, uint64_t *offset, bool *is_padding);

static inline bool buffer_is_shared_with_host(const struct buffer *buffer)
{
    return buffer->memory >= MEMORY_MANAGED;
}

/* Records that the buffer now holds these bytes. `kind` says who wrote them. */
void buffer_update(struct buffer *buffer, enum capture_kind kind, uint64_t offset,
                   const uint8_t *bytes, uint64_t size);

/* Records which of these bytes are the device's results, as the host reads them. */
void buffer_mark_read(const struct buffer *buffer, uint64_t offset, uint64_t size);

/* Reads the whole buffer from the device, and records what differs. */
void buffer_scan(struct buffer *buffer, enum capture_kind kind);

/* Records what the host has changed in memory that it shares. The other bytes stay results. */
void buffer_notice_host_writes(struct buffer *buffer);

void buffer_write_to_device(const struct buffer *buffer, uint64_t offset, size_t size,
                            const void *from);

#endif
