/* NVIDIA does not document the entries. This is their layout as nvcc 12 and 13 write it. */
#include "capture/cuda/runtime.h"

#include <stdlib.h>
#include <zstd.h>

#include "capture/file.h"

#define FATBIN_MAGIC 0xBA55ED50

enum {
    WRAPPER_MAGIC = 0x466243B1,
    ENTRY_PTX = 1,
    FLAG_LZ4 = 0x2000,
    FLAG_ZSTD = 0x8000,
    LZ4_MIN_MATCH = 4,
    LZ4_LONG = 15, /* This length goes on in further bytes. */
};

struct wrapper {
    uint32_t magic, version;
    const uint8_t *fatbin;
};

struct header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
};

struct entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t padded_size;
    uint32_t compressed_size, unused[5];
    uint64_t flags, reserved, plain_size;
};

static size_t lz4_length(size_t length, const uint8_t **from, const uint8_t *end)
{
    for (bool goes_on = length == LZ4_LONG; goes_on && *from < end; (*from)++) {
        length += **from;
        goes_on = **from == UINT8_MAX;
    }
    return length;
}

/* An LZ4 block is literals and matches in turn. liblz4 would be one more library to preload. */
static bool lz4_expand(const uint8_t *from, size_t size, char *to, size_t room)
{
    const uint8_t *end = from + size;
    size_t done = 0;

    while (from < end) {
        uint8_t token = *from++;
        size_t length = lz4_length(token >> 4, &from, end);

        if (length > (size_t)(end - from) || length > room - done)
            return false;
        memcpy(to + done, from, length);
        from += length;
        done += length;
        if (end - from < 2)
            break;

        size_t distance = from[0] | (size_t)from[1] << 8;
        from += 2;
        length = lz4_length(token & LZ4_LONG, &from, end) + LZ4_MIN_MATCH;
        if (distance == 0 || distance > done || length > room - done)
            return false;
        for (; length > 0; length--, done++)
            to[done] = to[done - distance];
    }
    return done == room;
}

static char *expand(const struct entry *entry, const uint8_t *payload)
{
    if (!(entry->flags & (FLAG_LZ4 | FLAG_ZSTD)))
        return needed(strndup((const char *)payload, entry->padded_size));
    if (entry->compressed_size > entry->padded_size || entry->plain_size > INT32_MAX)
        return NULL;

    char *text = needed(calloc(entry->plain_size + 1, 1));
    if (entry->flags & FLAG_LZ4
            ? lz4_expand(payload, entry->compressed_size, text, entry->plain_size)
            : !ZSTD_isError(
                  ZSTD_decompress(text, entry->plain_size, payload, entry->compressed_size)))
        return text;
    free(text);
    return NULL;
}

char *fatbin_ptx(const void *wrapper)
{
    const struct wrapper *registered = wrapper;
    struct header header;
    struct entry entry;

    if (registered->magic != WRAPPER_MAGIC || !registered->fatbin)
        return NULL;
    memcpy(&header, registered->fatbin, sizeof header);
    if (header.magic != FATBIN_MAGIC)
        return NULL;

    const uint8_t *entries = registered->fatbin + header.header_size;
    for (uint64_t at = 0; header.size - at >= sizeof entry;) {
        memcpy(&entry, entries + at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > header.size - at ||
            entry.padded_size > header.size - at - entry.header_size)
            break;
        if (entry.kind == ENTRY_PTX)
            return expand(&entry, entries + at + entry.header_size);
        at += entry.header_size + entry.padded_size;
    }
    return NULL;
}
