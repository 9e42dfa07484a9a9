#include "capture/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>
#include <zstd.h>

/* Differences are mostly zeros, which the fastest level packs as well as any. */
enum {
    COMPRESSION_LEVEL = 1
};

/* A page record that may still grow. Its bytes outside `start` to `end` are 0. */
struct open_page {
    uint32_t kind, buffer;
    uint64_t number;
    size_t start, end;
    uint8_t bytes[CAPTURE_PAGE_SIZE];
};

static struct settings asked;
static int descriptor = -1;
static pid_t owner;
static uint64_t last_checksum;
static struct open_page open_pages[2]; /* A download makes two kinds at once. */

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value ? strdup(value) : NULL;
}

static uint64_t number_in(const char *name)
{
    const char *value = getenv(name);

    return value ? strtoull(value, NULL, 10) : 0;
}

static void read_settings(void)
{
    asked = (struct settings){variable(CAPTURE_FILE_VARIABLE), variable(CAPTURE_GOLDEN_VARIABLE),
                              variable(CAPTURE_COMMAND_VARIABLE),
                              (enum capture_mode)number_in(CAPTURE_MODE_VARIABLE),
                              number_in(CAPTURE_LAUNCH_VARIABLE)};
}

const struct settings *settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_settings);
    return &asked;
}

static _Noreturn void quit(const char *reason, const char *detail)
{
    dprintf(STDERR_FILENO, "simverify: cannot capture: %s%s\n", reason, detail);
    _exit(CAPTURE_EXIT_REFUSED);
}

static _Noreturn void quit_for_file(void)
{
    char reason[MESSAGE_SIZE];
    const char *detail = strerror(errno);

    snprintf(reason, sizeof reason, "writing %s: ", settings()->path);
    quit(reason, detail);
}

void *needed(void *memory)
{
    if (!memory)
        quit("out of memory", "");
    return memory;
}

static void write_all(int to, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(to, (const char *)bytes + done, size - done);

        if (count < 0 && errno != EINTR)
            quit_for_file();
        done += count > 0 ? (size_t)count : 0;
    }
}

/* In one write, so that another process's refusal cannot land inside it. */
static uint64_t write_record(int to, ZSTD_CCtx *compressor, struct capture_record record,
                             const void *payload, size_t size)
{
    size_t room = ZSTD_compressBound(size), stored = 0;
    char *bytes = needed(malloc(sizeof record + room));

    if (size)
        stored = ZSTD_compressCCtx(compressor, bytes + sizeof record, room, payload, size,
                                   COMPRESSION_LEVEL);
    if (ZSTD_isError(stored))
        quit("compressing: ", ZSTD_getErrorName(stored));
    record.plain_size = (uint32_t)size;
    record.stored_size = (uint32_t)stored;
    record.checksum = capture_checksum(last_checksum, &record, bytes + sizeof record);
    memcpy(bytes, &record, sizeof record);
    write_all(to, bytes, sizeof record + stored);
    free(bytes);
    return record.checksum;
}

/* Opens the file to append to it, and writes the signature if no process has done so. */
static int open_file(bool *is_first)
{
    int opened = open(settings()->path, O_WRONLY | O_APPEND | O_CLOEXEC);

    if (opened < 0)
        quit_for_file();
    /* Where the file system has no locks, two processes at once break the checksums instead. */
    flock(opened, LOCK_EX);
    *is_first = lseek(opened, 0, SEEK_END) == 0;
    if (*is_first)
        write_all(opened, CAPTURE_SIGNATURE, CAPTURE_SIGNATURE_SIZE);
    flock(opened, LOCK_UN);
    return opened;
}

void refuse(const char *format, ...)
{
    char reason[MESSAGE_SIZE];
    va_list arguments;
    bool is_first;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (settings()->path)
        write_record(open_file(&is_first), needed(ZSTD_createCCtx()),
                     (struct capture_record){RECORD_REFUSED}, reason, strlen(reason));
    quit(reason, "");
}

bool file_is_ours(void)
{
    return owner == getpid();
}

static void put(struct capture_record record, const void *payload, size_t size)
{
    static ZSTD_CCtx *compressor;

    if (!file_is_ours()) {
        const char *command = settings()->command ? settings()->command : "";
        struct capture_record start = {RECORD_START, settings()->mode,
                                       .extra = settings()->only_launch};
        bool is_first;

        descriptor = open_file(&is_first);
        if (!is_first)
            refuse("a second process (%s) uses the device; give each its own `simverify capture`",
                   program_invocation_short_name);
        owner = getpid();
        compressor = needed(ZSTD_createCCtx());
        last_checksum = write_record(descriptor, compressor, start, command, strlen(command));
    }
    last_checksum = write_record(descriptor, compressor, record, payload, size);
}

static void close_page(struct open_page *page)
{
    size_t size = page->end - page->start;

    if (size == 0)
        return;
    put((struct capture_record){page->kind, page->buffer,
                                page->number * CAPTURE_PAGE_SIZE + page->start, size},
        page->bytes + page->start, size);
    memset(page->bytes + page->start, 0, size);
    page->start = page->end = 0;
}

void file_append(struct capture_record record, const void *payload, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(open_pages); i++)
        close_page(&open_pages[i]);
    put(record, payload, size);
}

void file_add_to_page(enum capture_kind kind, uint32_t buffer, uint64_t offset,
                      const uint8_t *bytes, size_t size)
{
    struct open_page *page = &open_pages[kind == RECORD_READ];
    uint64_t number = offset / CAPTURE_PAGE_SIZE;
    size_t start = offset % CAPTURE_PAGE_SIZE;

    if (page->kind != kind || page->buffer != buffer || page->number != number || start < page->end)
        close_page(page);
    if (page->end == 0)
        page->start = start;
    page->kind = kind;
    page->buffer = buffer;
    page->number = number;
    page->end = start + size;
    memcpy(page->bytes + start, bytes, size);
}
