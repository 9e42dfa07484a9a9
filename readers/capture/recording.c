#include "readers/capture/recording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

#define MAX_BUFFER_SIZE (UINT64_C(1) << 40)

enum {
    MAX_TEXT_BYTES = 1 << 30 /* Of all code, names and arguments together. */
};

struct parser {
    struct recording *recording;
    struct capture_record record;
    uint64_t at; /* Where the record begins. */
    char *stored;
    size_t stored_room, text_bytes;
    const char *plain; /* Its payload and then a NUL, unless it is a page. */
    struct error *error;
};

void *list_grown(void *items, size_t count, size_t *capacity, size_t size)
{
    size_t wanted = count ? 2 * count : 16;
    void *grown = count < *capacity ? NULL : reallocarray(items, wanted, size);

    if (grown)
        *capacity = wanted;
    return grown ? grown : items;
}

static enum status damaged(const struct parser *parser, const char *problem)
{
    return BAD_DATA(parser->error, "%s: the capture is damaged: the record at byte %" PRIu64 " %s",
                    parser->recording->file->path, parser->at, problem);
}

static enum status added(const struct parser *parser, bool has_room)
{
    return has_room ? STATUS_OK : NO_MEMORY(parser->error);
}

/* NULL unless the buffer exists at this point, and holds the range. */
static struct buffer *live_buffer(const struct recording *recording, uint64_t number,
                                  uint64_t offset, uint64_t size)
{
    struct buffer *buffer =
        number && number <= recording->buffers.count ? &recording->buffers.items[number - 1] : NULL;

    return buffer && buffer->freed_at == SIZE_MAX && offset <= buffer->size &&
                   size <= buffer->size - offset
               ? buffer
               : NULL;
}

static enum status add_kernel(struct parser *parser)
{
    struct recording *recording = parser->recording;
    const char *text = parser->plain;
    uint32_t code = parser->record.number;
    size_t count = 0;

    for (size_t i = 0; i < parser->record.plain_size; i++)
        count += !text[i];
    if (count < 2 || count / 2 > UINT16_MAX || code > recording->codes.count)
        return damaged(parser, "is no kernel");

    /* Its symbol and its name are a pair of strings, as each argument is. */
    struct argument *pairs = arena_alloc(&recording->arena, count / 2 * sizeof *pairs);
    TRY(added(parser, pairs));
    for (size_t i = 0; i < count / 2; i++) {
        pairs[i] = (struct argument){text, text + strlen(text) + 1};
        text = pairs[i].type + strlen(pairs[i].type) + 1;
    }

    struct kernel kernel = {pairs->name, pairs->type, {0}, pairs + 1, count / 2 - 1};
    if (code)
        kernel.code = recording->codes.items[code - 1];
    return added(parser, LIST_ADD(recording->kernels, kernel));
}

static bool read_launch(const struct parser *parser, struct step *step)
{
    const struct recording *recording = parser->recording;
    size_t size = parser->record.plain_size;

    if (step->number == 0 || step->number > recording->kernels.count || size < sizeof *step->shape)
        return false;
    step->launch++;
    step->shape = (const void *)parser->plain;
    step->pointers = (const void *)(step->shape + 1);
    step->pointer_count = (size - sizeof *step->shape) / sizeof *step->pointers;
    for (size_t i = 0; i < step->pointer_count; i++)
        if (step->pointers[i].argument >= kernel_of(recording, step)->argument_count ||
            !live_buffer(recording, step->pointers[i].buffer, step->pointers[i].offset, 0))
            return false;
    return true;
}

static enum status add_step(struct parser *parser)
{
    struct recording *recording = parser->recording;
    const struct capture_record *record = &parser->record;
    struct step step = {record->kind, record->number, record->offset,
                        record->size, record->extra,  launch_count(recording)};

    if (recording->is_in_step)
        return damaged(parser, "begins a step inside another");
    if (step.kind == RECORD_ALLOCATE) {
        struct buffer buffer = {parser->plain,          step.offset, step.size, step.extra,
                                recording->steps.count, SIZE_MAX};

        if (step.number != recording->buffers.count + 1 || step.size > MAX_BUFFER_SIZE)
            return damaged(parser, "is no buffer of up to 1 TiB");
        TRY(added(parser, LIST_ADD(recording->buffers, buffer)));
        step.offset = 0;
    } else if (step.kind == RECORD_LAUNCH
                   ? !read_launch(parser, &step)
                   : !live_buffer(recording, step.number, step.offset, step.size) ||
                         (step.kind == RECORD_COPY && !live_buffer(recording, step.extra, 0, 0))) {
        return damaged(parser, "names a kernel or memory that does not exist");
    }
    recording->is_in_step = true;
    return added(parser, LIST_ADD(recording->steps, step));
}

static enum status add_page(struct parser *parser)
{
    struct recording *recording = parser->recording;
    const struct capture_record *record = &parser->record;
    size_t position = recording->steps.count - recording->is_in_step;
    uint32_t step = recording->is_in_step ? recording->steps.items[position].kind : 0;
    struct page_record page = {
        position * PHASE_COUNT + (step ? PHASE_DURING : PHASE_BEFORE) +
            (record->kind == RECORD_RESTORED),
        record->offset,
        parser->at + sizeof *record,
        record->kind,
        record->number,
        record->plain_size,
        record->stored_size,
    };
    bool is_mark = step == RECORD_DOWNLOAD
                       ? page.kind == RECORD_READ
                       : page.kind == RECORD_CHANGED && (!step || step == RECORD_LAUNCH);

    if (!live_buffer(recording, page.buffer, page.offset, page.size) || page.size == 0 ||
        page.offset % CAPTURE_PAGE_SIZE + page.size > CAPTURE_PAGE_SIZE ||
        page.stored_size > ZSTD_COMPRESSBOUND(CAPTURE_PAGE_SIZE))
        return damaged(parser, "lies outside its buffer");
    if (is_mark)
        TRY(added(parser, LIST_ADD(recording->marks, page)));
    return added(parser, page.kind == RECORD_READ || LIST_ADD(recording->changes, page));
}

static enum status free_buffer(struct parser *parser)
{
    struct recording *recording = parser->recording;
    struct buffer *buffer = live_buffer(recording, parser->record.number, 0, 0);

    if (!buffer)
        return damaged(parser, "frees a buffer that does not exist");
    buffer->freed_at = recording->steps.count;
    return added(parser, LIST_ADD(recording->frees, parser->record.number));
}

static enum status expand(struct parser *parser)
{
    size_t size = parser->record.plain_size;

    parser->plain = "";
    parser->text_bytes += size;
    if (size == 0)
        return STATUS_OK;
    if (size > CAPTURE_MAX_PAYLOAD || parser->text_bytes > MAX_TEXT_BYTES)
        return damaged(parser, "is too large");

    char *plain = arena_alloc(&parser->recording->arena, size + 1);
    TRY(added(parser, plain));
    parser->plain = plain;
    return ZSTD_decompress(plain, size, parser->stored, parser->record.stored_size) == size
               ? STATUS_OK
               : damaged(parser, "cannot be decompressed");
}

static enum status add_record(struct parser *parser)
{
    struct recording *recording = parser->recording;
    const struct capture_record *record = &parser->record;

    recording->has_end =
        record->kind == RECORD_END && !recording->is_in_step && !recording->failure;
    if (capture_is_page(record->kind))
        return add_page(parser);
    TRY(expand(parser));
    if (capture_is_step(record->kind))
        return add_step(parser);
    switch (record->kind) {
    case RECORD_START:
        if (parser->at != CAPTURE_SIGNATURE_SIZE || record->number >= CAPTURE_MODE_COUNT)
            return damaged(parser, "is no start");
        recording->mode = record->number;
        recording->only_launch = record->extra;
        recording->command = parser->plain;
        return STATUS_OK;
    case RECORD_CODE:
        return added(parser,
                     LIST_ADD(recording->codes, (struct code){record->number, parser->plain}));
    case RECORD_KERNEL:
        return add_kernel(parser);
    case RECORD_FREE:
        return free_buffer(parser);
    case RECORD_DONE:
        recording->is_in_step = false;
        return STATUS_OK;
    case RECORD_FAILED:
        recording->failure = parser->plain;
        return STATUS_OK;
    case RECORD_REFUSED:
        return TROUBLE(parser->error, "%s: the program could not be captured: %s",
                       recording->file->path, parser->plain);
    case RECORD_END:
        return STATUS_OK;
    default:
        return damaged(parser, "is of no known kind");
    }
}

/* A program that is killed may leave half a record. The capture then has no end, and fails. */
static enum status read_records(struct parser *parser)
{
    const struct input *file = parser->recording->file;
    struct capture_record *record = &parser->record;
    uint64_t checksum = 0;

    for (; file->size - parser->at >= sizeof *record;
         parser->at += sizeof *record + record->stored_size) {
        TRY(input_read(file, parser->at, record, sizeof *record, parser->error));
        if (record->stored_size > ZSTD_COMPRESSBOUND(CAPTURE_MAX_PAYLOAD))
            return damaged(parser, "is too large");
        if (record->stored_size > file->size - parser->at - sizeof *record)
            break;
        if (record->stored_size > parser->stored_room) {
            free(parser->stored);
            parser->stored = malloc(parser->stored_room = record->stored_size);
            TRY(added(parser, parser->stored));
        }
        TRY(input_read(file, parser->at + sizeof *record, parser->stored, record->stored_size,
                       parser->error));
        checksum = capture_checksum(checksum, record, parser->stored);
        if (checksum != record->checksum)
            return damaged(parser, "has a wrong checksum");
        TRY(add_record(parser));
    }
    parser->recording->has_end &= parser->at == file->size;
    return STATUS_OK;
}

#define ORDER_BY(left, right)                                                                      \
    if ((left) != (right))                                                                         \
    return (left) < (right) ? -1 : 1

static int by_place(const void *left, const void *right)
{
    const struct page_record *first = left, *second = right;

    ORDER_BY(first->buffer, second->buffer);
    ORDER_BY(page_of(first), page_of(second));
    ORDER_BY(first->file_offset, second->file_offset);
    return 0;
}

static int by_time(const void *left, const void *right)
{
    const struct page_record *first = left, *second = right;

    ORDER_BY(first->time, second->time);
    return by_place(left, right);
}

static size_t find(const struct page_records *list, const struct page_record *key,
                   int (*order)(const void *, const void *))
{
    size_t low = 0, high = list->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (order(&list->items[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t recording_find_change(const struct recording *recording, uint32_t buffer, uint64_t page)
{
    return find(&recording->changes,
                &(struct page_record){0, page * CAPTURE_PAGE_SIZE, .buffer = buffer}, by_place);
}

size_t recording_find_mark(const struct recording *recording, uint64_t time, uint32_t buffer,
                           uint64_t page)
{
    return find(&recording->marks,
                &(struct page_record){time, page * CAPTURE_PAGE_SIZE, .buffer = buffer}, by_time);
}

enum status recording_read(struct recording *recording, const struct input *file,
                           struct error *error)
{
    struct parser parser = {recording, .at = CAPTURE_SIGNATURE_SIZE, .error = error};
    char signature[CAPTURE_SIGNATURE_SIZE];

    *recording = (struct recording){file, .command = ""};
    TRY(input_read(file, 0, signature, sizeof signature, error));
    if (memcmp(signature, CAPTURE_SIGNATURE, sizeof signature) != 0)
        return BAD_DATA(error, "%s: the file is no capture of version 1", file->path);

    enum status status = read_records(&parser);
    free(parser.stored);
    if (recording->changes.count)
        qsort(recording->changes.items, recording->changes.count, sizeof(struct page_record),
              by_place);
    if (recording->marks.count)
        qsort(recording->marks.items, recording->marks.count, sizeof(struct page_record), by_time);
    return status;
}

void recording_clear(struct recording *recording)
{
    free(recording->codes.items);
    free(recording->kernels.items);
    free(recording->buffers.items);
    free(recording->steps.items);
    free(recording->frees.items);
    free(recording->changes.items);
    free(recording->marks.items);
    arena_clear(&recording->arena);
}
