#include "readers/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "readers/input/decompress.h"
#include "readers/input/signature.h"
#include "readers/input/spool.h"

/* With O_NONBLOCK, opening a pipe does not wait for a writer. */
#define OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_CLOEXEC)

static enum status cannot_open(const char *path, struct error *error)
{
    if (errno == ENOENT || errno == ENOTDIR)
        return FAULT(error, CAUSE_MISSING, "%s: the file is missing", path);
    return TROUBLE(error, "%s: cannot open: %s", path, strerror(errno));
}

enum status input_open_stored(struct input *input, const char *path, struct error *error)
{
    *input = (struct input){.path = path, .descriptor = open(path, OPEN_FLAGS)};
    if (input->descriptor < 0)
        return cannot_open(path, error);
    if (fstat(input->descriptor, &input->opened) != 0 || !S_ISREG(input->opened.st_mode)) {
        mode_t mode = input->opened.st_mode;

        input_close(input);
        return BAD_DATA(error, "%s: expected a regular file, found %s", path,
                        S_ISDIR(mode)    ? "a directory"
                        : S_ISFIFO(mode) ? "a pipe (FIFO)"
                                         : "a device");
    }
    input->size = (uint64_t)input->opened.st_size;
    return STATUS_OK;
}

bool input_is_pipe(const char *path)
{
    struct stat found;

    return strcmp(path, "-") == 0 || (stat(path, &found) == 0 && S_ISFIFO(found.st_mode));
}

static enum status open_pipe(struct input *input, const char *path, struct error *error)
{
    /* Opened anew by name, a pipe whose writer has finished would look like one that has none. */
    bool is_standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
    struct input pipe = {.path = path,
                         .descriptor = is_standard ? STDIN_FILENO : open(path, OPEN_FLAGS),
                         .opened.st_mode = S_IFIFO,
                         .is_borrowed = is_standard};

    *input = (struct input){.path = path, .descriptor = -1};
    if (pipe.descriptor < 0)
        return cannot_open(path, error);

    enum status status = spool_pipe(&pipe, input, error);
    input_close(&pipe);
    return status;
}

/* Replaces a compressed input with its contents. Closes it on failure. */
static enum status expand(struct input *input, struct error *error)
{
    const struct signature *signature = input_signature(input);
    struct input expanded;

    if (!signature || !signature->codec)
        return STATUS_OK;

    enum status status = spool_begin(input, &expanded, error);
    if (status == STATUS_OK)
        status = decompress(input, signature->codec, &expanded, error);
    input_close(input);
    *input = expanded;
    if (status != STATUS_OK)
        input_close(input);
    return status;
}

enum status input_open(struct input *input, const char *path, struct error *error)
{
    TRY(input_is_pipe(path) ? open_pipe(input, path, error)
                            : input_open_stored(input, path, error));
    return expand(input, error);
}

enum status input_open_in_folder(struct input *input, const char *path, int *shared_spool,
                                 struct error *error)
{
    TRY(input_open_stored(input, path, error));
    input->shared_spool = shared_spool;
    TRY(expand(input, error));
    if (!input->is_spooled)
        input_close(input);
    return STATUS_OK;
}

void input_close(struct input *input)
{
    if (input->descriptor >= 0 && !input->is_borrowed)
        close(input->descriptor);
    input->descriptor = -1;
}

struct input input_slice(const struct input *whole, uint64_t offset, uint64_t size)
{
    struct input part = *whole;

    part.start += offset;
    part.size = size;
    part.is_borrowed = true;
    return part;
}

static enum status read_descriptor(const struct input *input, int descriptor, uint64_t offset,
                                   char *buffer, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(descriptor, buffer + done, size - done, (off_t)(input->start + offset + done));

        if (got < 0 && errno != EINTR)
            return TROUBLE(error, "%s: cannot read byte %" PRIu64 ": %s", input->path,
                           offset + done, strerror(errno));
        if (got == 0)
            return BAD_DATA(
                error, "%s: the file changed while it was read: byte %" PRIu64 " is past its end",
                input->path, offset + done);
        done += got > 0 ? (size_t)got : 0;
    }
    return STATUS_OK;
}

enum status input_read(const struct input *input, uint64_t offset, void *buffer, size_t size,
                       struct error *error)
{
    if (size && (offset > input->size || size > input->size - offset))
        return BAD_DATA(error, "%s: the file is too short: byte %" PRIu64 " is past its end",
                        input->path, offset > input->size ? offset : input->size);
    if (input->descriptor >= 0)
        return read_descriptor(input, input->descriptor, offset, buffer, size, error);

    /* If another file has taken its place, input_check_unchanged says so at the end. */
    int descriptor = open(input->path, OPEN_FLAGS);
    if (descriptor < 0)
        return cannot_open(input->path, error);

    enum status status = read_descriptor(input, descriptor, offset, buffer, size, error);
    close(descriptor);
    return status;
}

enum status input_load(const char *path, size_t limit, char **bytes, size_t *size,
                       struct error *error)
{
    struct input input;
    enum status status;

    TRY(input_open_stored(&input, path, error));
    *size = input.size;
    *bytes = input.size <= limit ? calloc(input.size + 1, 1) : NULL;
    if (input.size > limit)
        status =
            BAD_DATA(error, "%s: the file is larger than the limit of %zu MiB", path, limit >> 20);
    else
        status = *bytes ? input_read(&input, 0, *bytes, input.size, error) : NO_MEMORY(error);
    if (status != STATUS_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    input_close(&input);
    return status;
}

enum status input_check_unchanged(const struct input *input, struct error *error)
{
    const struct stat *then = &input->opened;
    struct stat now;

    if (S_ISFIFO(then->st_mode))
        return STATUS_OK;
    if (stat(input->path, &now) != 0 || now.st_dev != then->st_dev || now.st_ino != then->st_ino ||
        now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
        return BAD_DATA(error, "%s: the file changed while it was read; is its run still going?",
                        input->path);
    return STATUS_OK;
}
