#include "readers/input/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIMIT_VARIABLE "SIMVERIFY_SPOOL_GIB"
#define GIB 0x1p30

enum {
    COPY_BYTES = 64 << 10, /* What a pipe holds on Linux. */
    WRITER_WAIT_SECONDS = 5,
    /* Logs shrink 20 to 100 times, and an array of one value without bound. */
    MAX_GIB = 64,
    FREE_GIB = 4,
    MAX_RATIO = 200,
};

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && folder[0] ? folder : "/tmp";
}

static enum status cannot_write(const char *path, struct error *error)
{
    return TROUBLE(error, "%s: cannot write a temporary copy in %s: %s; TMPDIR names the folder",
                   path, temporary_folder(), strerror(errno));
}

static int create_nameless(void)
{
    char name[PATH_MAX];

    snprintf(name, sizeof name, "%s/simverify-XXXXXX", temporary_folder());

    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(name);
    return descriptor;
}

enum status spool_begin(const struct input *origin, struct input *spool, struct error *error)
{
    int *shared = origin->shared_spool;

    if (shared && *shared < 0)
        *shared = create_nameless();
    *spool = (struct input){.path = origin->path,
                            .descriptor = shared ? *shared : create_nameless(),
                            .opened = origin->opened,
                            .is_spooled = true,
                            .is_borrowed = shared != NULL,
                            .shared_spool = shared};

    off_t end = spool->descriptor < 0 ? -1 : lseek(spool->descriptor, 0, SEEK_END);
    spool->start = (uint64_t)end;
    return end < 0 ? cannot_write(origin->path, error) : STATUS_OK;
}

static enum status check_limit(const struct input *spool, size_t more, struct error *error)
{
    const char *given = getenv(LIMIT_VARIABLE);
    double limit = FREE_GIB + MAX_RATIO * (double)spool->opened.st_size / GIB;
    char *end;

    if (S_ISFIFO(spool->opened.st_mode) || limit > MAX_GIB)
        limit = MAX_GIB;
    if (given && given[0] && (!((limit = strtod(given, &end)) > 0) || *end))
        return TROUBLE(error, LIMIT_VARIABLE ": expected a positive number, found \"%s\"", given);
    if ((double)(spool->size + more) > limit * GIB)
        return TROUBLE(error,
                       "%s: its contents grow past the limit of %.3g GiB; " LIMIT_VARIABLE
                       " sets another",
                       spool->path, limit);
    return STATUS_OK;
}

static bool is_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

enum status spool_write(struct input *spool, const void *bytes, size_t size, struct error *error)
{
    TRY(check_limit(spool, size, error));

    /* Zeros compress the most. Writing only the last leaves a hole, which takes no room. */
    for (size_t done = size && is_zero(bytes, size) ? size - 1 : 0; done < size;) {
        ssize_t put = pwrite(spool->descriptor, (const char *)bytes + done, size - done,
                             (off_t)(spool->start + spool->size + done));

        if (put < 0 && errno != EINTR)
            return cannot_write(spool->path, error);
        done += put > 0 ? (size_t)put : 0;
    }
    spool->size += size;
    return STATUS_OK;
}

static enum status drain(const struct input *pipe, struct input *spool, struct error *error)
{
    struct pollfd readable = {pipe->descriptor, POLLIN};
    char bytes[COPY_BYTES];

    /* A named pipe reads as empty until its writer comes, and one may never come. */
    bool is_silent = poll(&readable, 1, WRITER_WAIT_SECONDS * 1000) == 0;
    for (ssize_t got; (got = read(pipe->descriptor, bytes, sizeof bytes)) != 0; is_silent = false) {
        if (got > 0)
            TRY(spool_write(spool, bytes, (size_t)got, error));
        else if (errno == EAGAIN)
            poll(&readable, 1, -1);
        else if (errno != EINTR)
            return TROUBLE(error, "%s: cannot read: %s", pipe->path, strerror(errno));
    }
    if (is_silent)
        return FAULT(error, CAUSE_MISSING, "%s: nothing wrote to the pipe (FIFO) in %d seconds",
                     pipe->path, WRITER_WAIT_SECONDS);
    return STATUS_OK;
}

enum status spool_pipe(const struct input *pipe, struct input *spool, struct error *error)
{
    TRY(spool_begin(pipe, spool, error));

    enum status status = drain(pipe, spool, error);
    if (status != STATUS_OK)
        input_close(spool);
    return status;
}

enum status spool_isolate(struct input *spool, struct error *error)
{
    struct input part = *spool;
    char bytes[COPY_BYTES];

    if (!spool->is_spooled || !spool->shared_spool)
        return STATUS_OK;
    part.shared_spool = NULL;
    TRY(spool_begin(&part, spool, error));
    while (spool->size < part.size) {
        size_t size =
            part.size - spool->size < sizeof bytes ? part.size - spool->size : sizeof bytes;

        TRY(input_read(&part, spool->size, bytes, size, error));
        TRY(spool_write(spool, bytes, size, error));
    }
    return STATUS_OK;
}
