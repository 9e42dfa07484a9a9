#include "capture/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SCAN_SIZE = 4 << 20 /* Few calls to the device, and still small beside its memory. */
};

struct buffer *buffers;

struct buffer *buffer_add(const struct buffer *description)
{
    static uint32_t count;
    struct buffer *buffer = needed(malloc(sizeof *buffer)), **end = &buffers;

    *buffer = *description;
    buffer->number = ++count;
    buffer->contents = needed(calloc(buffer->size, 1));
    buffer->is_result = needed(calloc(buffer->size, 1));
    while (*end)
        end = &(*end)->next;
    return *end = buffer;
}

void buffer_remove(struct buffer *buffer)
{
    struct buffer **link = &buffers;

    while (*link != buffer)
        link = &(*link)->next;
    *link = buffer->next;
    file_append((struct capture_record){RECORD_FREE, buffer->number}, NULL, 0);
    free(buffer->contents);
    free(buffer->is_result);
    free(buffer);
}

struct buffer *buffer_at(uint64_t address)
{
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) {
        uint64_t span =
            buffer->pitch ? buffer->size / buffer->row_size * buffer->pitch : buffer->size;

        if (buffer->address && address - buffer->address < span)
            return buffer;
    }
    return NULL;
}

uint64_t buffer_unpad(const struct buffer *buffer, uint64_t *offset, bool *is_padding)
{
    uint64_t run = buffer->size - *offset;

    *is_padding = false;
    if (buffer->pitch) {
        uint64_t column = *offset % buffer->pitch;

        *is_padding = column >= buffer->row_size;
        *offset = *offset / buffer->pitch * buffer->row_size + smaller(column, buffer->row_size);
        run = (*is_padding ? buffer->pitch : buffer->row_size) - column;
    }
    if (*offset < buffer->size)
        return run;
    *offset = buffer->size;
    *is_padding = true;
    return UINT64_MAX;
}

static size_t rest_of_page(uint64_t offset, uint64_t size)
{
    return smaller(size, CAPTURE_PAGE_SIZE - offset % CAPTURE_PAGE_SIZE);
}

static void update_page(struct buffer *buffer, enum capture_kind kind, uint64_t offset,
                        const uint8_t *restrict bytes, size_t size)
{
    static uint8_t difference[CAPTURE_PAGE_SIZE];
    uint8_t *restrict contents = buffer->contents + offset;
    uint8_t *restrict is_result = buffer->is_result + offset;

    if (kind == RECORD_WRITTEN && memchr(is_result, 1, size))
        memset(is_result, 0, size);
    if (memcmp(contents, bytes, size) == 0)
        return;
    /* Our copy is what the differences add up to, even if another thread is writing `bytes`. */
    for (size_t i = 0; i < size; i++) {
        difference[i] = contents[i] ^ bytes[i];
        contents[i] ^= difference[i];
    }
    if (kind == RECORD_CHANGED)
        for (size_t i = 0; i < size; i++)
            is_result[i] |= difference[i] != 0;
    file_add_to_page(kind, buffer->number, offset, difference, size);
}

void buffer_update(struct buffer *buffer, enum capture_kind kind, uint64_t offset,
                   const uint8_t *bytes, uint64_t size)
{
    for (uint64_t done = 0, length; done < size; done += length) {
        length = rest_of_page(offset + done, size - done);
        update_page(buffer, kind, offset + done, bytes + done, length);
    }
}

void buffer_mark_read(const struct buffer *buffer, uint64_t offset, uint64_t size)
{
    for (uint64_t end = offset + size, length; offset < end; offset += length) {
        length = rest_of_page(offset, end - offset);
        if (memchr(buffer->is_result + offset, 1, length))
            file_add_to_page(RECORD_READ, buffer->number, offset, buffer->is_result + offset,
                             length);
    }
}

/* Calls the device for each row, with the padding put back into the offsets. */
static void transfer(const struct buffer *buffer, uint64_t offset, size_t size, uint8_t *to,
                     const uint8_t *from)
{
    for (size_t done = 0, length; done < size; done += length) {
        uint64_t at = offset + done;

        length = size - done;
        if (buffer->pitch != buffer->row_size) {
            length = smaller(length, buffer->row_size - at % buffer->row_size);
            at = at / buffer->row_size * buffer->pitch + at % buffer->row_size;
        }

        int status = to ? buffer->device->read(buffer, at, length, to + done)
                        : buffer->device->write(buffer, at, length, from + done);
        if (status != 0)
            refuse("error %d while %s buffer %" PRIu32, status, to ? "reading" : "writing",
                   buffer->number);
    }
}

void buffer_scan(struct buffer *buffer, enum capture_kind kind)
{
    static uint8_t bytes[SCAN_SIZE];

    for (uint64_t offset = 0; offset < buffer->size; offset += SCAN_SIZE) {
        size_t size = smaller(SCAN_SIZE, buffer->size - offset);

        transfer(buffer, offset, size, bytes, NULL);
        buffer_update(buffer, kind, offset, bytes, size);
    }
}

void buffer_notice_host_writes(struct buffer *buffer)
{
    const uint8_t *now = buffer->handle;

    for (uint64_t page = 0; page < buffer->size; page += CAPTURE_PAGE_SIZE) {
        uint64_t end = smaller(page + CAPTURE_PAGE_SIZE, buffer->size);

        if (memcmp(buffer->contents + page, now + page, end - page) == 0)
            continue;
        for (uint64_t start = page, at = page; start < end; start = ++at) {
            while (at < end && buffer->contents[at] != now[at])
                at++;
            if (at > start)
                update_page(buffer, RECORD_WRITTEN, start, now + start, at - start);
        }
    }
}

void buffer_write_to_device(const struct buffer *buffer, uint64_t offset, size_t size,
                            const void *from)
{
    transfer(buffer, offset, size, NULL, from);
}
