#include "capture/follow.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

struct golden_buffer {
    uint64_t address, size;
    uint8_t *contents; /* NULL once it is freed. */
};

static FILE *golden;
static bool has_diverged;
static struct golden_buffer *golden_buffers;
static size_t golden_count;
static uint64_t lowest_address = UINT64_MAX, highest_address;

bool is_following(void)
{
    return settings()->golden && !has_diverged;
}

/* `simverify capture` has checked the whole file, so this means that it has changed since. */
static _Noreturn void refuse_golden(void)
{
    refuse("%s can no longer be read as the golden", settings()->golden);
}

static struct golden_buffer *golden_buffer(uint32_t number)
{
    if (number == 0 || number > golden_count || !golden_buffers[number - 1].contents)
        refuse_golden();
    return &golden_buffers[number - 1];
}

static void add_buffer(const struct capture_record *record)
{
    golden_buffers = needed(reallocarray(golden_buffers, golden_count + 1, sizeof *golden_buffers));
    golden_buffers[golden_count++] =
        (struct golden_buffer){record->offset, record->size, needed(calloc(record->size, 1))};
    if (record->offset && record->offset < lowest_address)
        lowest_address = record->offset;
    if (record->offset && record->offset + record->size > highest_address)
        highest_address = record->offset + record->size;
}

static void apply_page(const struct capture_record *record, const void *stored)
{
    static uint8_t difference[CAPTURE_PAGE_SIZE];
    const struct golden_buffer *buffer = golden_buffer(record->number);
    size_t size = ZSTD_decompress(difference, sizeof difference, stored, record->stored_size);

    if (size != record->size || size > buffer->size || record->offset > buffer->size - size)
        refuse_golden();
    for (size_t i = 0; i < size; i++)
        buffer->contents[record->offset + i] ^= difference[i];
}

/* False at the end of the file. */
static bool replay_record(struct capture_record *record)
{
    static uint64_t checksum;

    if (!golden && (!(golden = fopen(settings()->golden, "rbe")) ||
                    fseek(golden, CAPTURE_SIGNATURE_SIZE, SEEK_SET) != 0))
        refuse_golden();
    if (fread(record, sizeof *record, 1, golden) != 1)
        return false;

    void *stored = needed(malloc((size_t)record->stored_size + 1));
    if (fread(stored, 1, record->stored_size, golden) != record->stored_size ||
        (checksum = capture_checksum(checksum, record, stored)) != record->checksum)
        refuse_golden();
    if (record->kind == RECORD_ALLOCATE) {
        add_buffer(record);
    } else if (record->kind == RECORD_FREE) {
        struct golden_buffer *freed = golden_buffer(record->number);

        free(freed->contents);
        freed->contents = NULL;
    } else if (capture_is_page(record->kind) && record->kind != RECORD_READ) {
        apply_page(record, stored);
    }
    free(stored);
    return true;
}

void follow_to_start(const struct capture_record *step)
{
    struct capture_record record = {0};

    if (!is_following())
        return;
    while (replay_record(&record) && !capture_is_step(record.kind))
        continue;
    has_diverged = record.kind != step->kind || record.number != step->number ||
                   record.size != step->size ||
                   (step->kind != RECORD_ALLOCATE && record.offset != step->offset);
}

void follow_to_end(void)
{
    struct capture_record record;

    while (is_following() && replay_record(&record) && record.kind != RECORD_DONE)
        continue;
}

/* A pointer that the golden stored must point into our buffer of the same number. */
static uint64_t relocated(uint64_t word)
{
    const struct buffer *at_end = NULL;

    if (word < lowest_address || word > highest_address)
        return word;
    for (const struct buffer *own = buffers; own && own->number <= golden_count; own = own->next) {
        uint64_t offset = word - golden_buffers[own->number - 1].address;

        if (own->address && offset < own->size)
            return own->address + offset;
        if (own->address && offset == own->size)
            at_end = own;
    }
    return at_end ? at_end->address + at_end->size : word;
}

/* `offset` is a multiple of a pointer's size. */
static void restore_page(struct buffer *buffer, const uint8_t *wanted, uint64_t offset, size_t size,
                         bool keeps_results)
{
    static uint8_t bytes[CAPTURE_PAGE_SIZE];
    const uint8_t *own = buffer->contents + offset;

    if (memcmp(wanted, own, size) == 0)
        return;
    memcpy(bytes, wanted, size);
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;

        memcpy(&word, bytes + at, sizeof word);
        if (memcmp(&word, own + at, sizeof word) != 0)
            word = relocated(word);
        memcpy(bytes + at, &word, sizeof word);
    }
    /* A result's bytes that happen to be unchanged belong to it too. */
    for (size_t at = 0; keeps_results && at < size; at += sizeof(uint64_t))
        if (memchr(buffer->is_result + offset + at, 1, smaller(sizeof(uint64_t), size - at)))
            memcpy(bytes + at, own + at, smaller(sizeof(uint64_t), size - at));
    if (memcmp(bytes, own, size) != 0) {
        buffer_write_to_device(buffer, offset, size, bytes);
        buffer_update(buffer, RECORD_RESTORED, offset, bytes, size);
    }
}

void follow_restore(struct buffer *buffer, uint64_t offset, uint64_t size, bool keeps_results)
{
    if (!is_following() || buffer->number > golden_count || buffer->writable_maps)
        return;

    const uint8_t *wanted = golden_buffers[buffer->number - 1].contents;
    uint64_t end = offset + size;

    offset -= offset % sizeof(uint64_t);
    for (size_t length; wanted && offset < end; offset += length) {
        length = smaller(end - offset, CAPTURE_PAGE_SIZE - offset % CAPTURE_PAGE_SIZE);
        restore_page(buffer, wanted + offset, offset, length, keeps_results);
    }
}
