#include "readers/capture/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

#include "compare/model/shape.h"

struct unpacker {
    ZSTD_DCtx *context;
    uint8_t stored[ZSTD_COMPRESSBOUND(CAPTURE_PAGE_SIZE)], plain[CAPTURE_PAGE_SIZE];
};

struct kept_page {
    uint8_t *contents;
    size_t applied; /* How many of the page's changes it includes. */
};

struct unpacker *unpacker_new(void)
{
    struct unpacker *unpacker = malloc(sizeof *unpacker);

    if (unpacker && (unpacker->context = ZSTD_createDCtx()))
        return unpacker;
    free(unpacker);
    return NULL;
}

void unpacker_free(struct unpacker *unpacker)
{
    if (unpacker)
        ZSTD_freeDCtx(unpacker->context);
    free(unpacker);
}

static enum status unpack(const struct recording *recording, const struct page_record *record,
                          struct unpacker *unpacker, struct error *error)
{
    TRY(input_read(recording->file, record->file_offset, unpacker->stored, record->stored_size,
                   error));
    if (ZSTD_decompressDCtx(unpacker->context, unpacker->plain, CAPTURE_PAGE_SIZE, unpacker->stored,
                            record->stored_size) != record->size)
        return BAD_DATA(error,
                        "%s: the capture is damaged: the page at byte %" PRIu64
                        " cannot be decompressed",
                        recording->file->path, record->file_offset);
    return STATUS_OK;
}

enum status replay_begin(struct replay *replay, const struct recording *recording,
                         struct error *error)
{
    *replay =
        (struct replay){recording, calloc(recording->changes.count + 1, sizeof *replay->pages), 0,
                        PTHREAD_MUTEX_INITIALIZER};
    return replay->pages ? STATUS_OK : NO_MEMORY(error);
}

static void drop_pages(struct replay *replay, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        free(replay->pages[i].contents);
        replay->pages[i] = (struct kept_page){0};
    }
}

void replay_end(struct replay *replay)
{
    if (replay->pages)
        drop_pages(replay, 0, replay->recording->changes.count);
    free(replay->pages);
}

/* Without this, a program that allocates again and again would need all its buffers at once. */
static void drop_freed_buffers(struct replay *replay, size_t step)
{
    const struct recording *recording = replay->recording;
    const uint32_t *frees = recording->frees.items;
    size_t *done = &replay->frees_done;

    while (*done > 0 && buffer_numbered(recording, frees[*done - 1])->freed_at >= step)
        --*done;
    for (; *done < recording->frees.count &&
           buffer_numbered(recording, frees[*done])->freed_at < step;
         ++*done)
        drop_pages(replay, recording_find_change(recording, frees[*done], 0),
                   recording_find_change(recording, frees[*done] + 1, 0));
}

size_t page_size(const struct recording *recording, struct moment moment)
{
    return min_u64(CAPTURE_PAGE_SIZE, buffer_numbered(recording, moment.buffer)->size -
                                          moment.page * CAPTURE_PAGE_SIZE);
}

static enum status apply(const struct recording *recording, const struct page_record *change,
                         struct unpacker *unpacker, uint8_t *contents, struct error *error)
{
    const uint8_t *difference = unpacker->plain;
    size_t size = change->size;

    TRY(unpack(recording, change, unpacker, error));
    contents += change->offset % CAPTURE_PAGE_SIZE;
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        contents[i] ^= difference[i];
    return STATUS_OK;
}

static enum status seek(struct replay *replay, struct moment moment, struct unpacker *unpacker,
                        uint8_t *contents, struct error *error)
{
    const struct recording *recording = replay->recording;
    size_t first = recording_find_change(recording, moment.buffer, moment.page);
    size_t count = recording_find_change(recording, moment.buffer, moment.page + 1) - first;
    size_t size = page_size(recording, moment);

    if (count == 0) {
        memset(contents, 0, size);
        return STATUS_OK;
    }
    drop_freed_buffers(replay, moment.time / PHASE_COUNT);

    const struct page_record *changes = &recording->changes.items[first];
    struct kept_page *kept = &replay->pages[first];
    if (!kept->contents && !(kept->contents = calloc(size, 1)))
        return NO_MEMORY(error);
    for (; kept->applied < count && changes[kept->applied].time <= moment.time; kept->applied++)
        TRY(apply(recording, &changes[kept->applied], unpacker, kept->contents, error));
    for (; kept->applied > 0 && changes[kept->applied - 1].time > moment.time; kept->applied--)
        TRY(apply(recording, &changes[kept->applied - 1], unpacker, kept->contents, error));
    memcpy(contents, kept->contents, size);
    return STATUS_OK;
}

enum status replay_contents(struct replay *replay, struct moment moment, struct unpacker *unpacker,
                            uint8_t *contents, struct error *error)
{
    pthread_mutex_lock(&replay->lock);

    enum status status = seek(replay, moment, unpacker, contents, error);
    pthread_mutex_unlock(&replay->lock);
    return status;
}

enum status replay_marks(const struct recording *recording, struct moment moment,
                         struct unpacker *unpacker, uint8_t *marks, struct error *error)
{
    size_t end = recording_find_mark(recording, moment.time, moment.buffer, moment.page + 1);

    for (size_t at = recording_find_mark(recording, moment.time, moment.buffer, moment.page);
         at < end; at++) {
        const struct page_record *record = &recording->marks.items[at];
        const uint8_t *found = unpacker->plain;
        uint8_t *to = marks + record->offset % CAPTURE_PAGE_SIZE;
        size_t size = record->size;

        TRY(unpack(recording, record, unpacker, error));
#pragma omp simd
        for (size_t i = 0; i < size; i++)
            to[i] |= found[i];
    }
    return STATUS_OK;
}
