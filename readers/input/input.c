#include "readers/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum status input_open_stored(struct input *file, const char *path, struct error *error)
{
    *file =
        (struct input){.path = path, .descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (file->descriptor < 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return FAULT(error, CAUSE_MISSING, "%s: the file is missing", path);
        return TROUBLE(error, "%s: cannot open: %s", path, strerror(errno));
    }
    if (fstat(file->descriptor, &file->opened) != 0 || !S_ISREG(file->opened.st_mode)) {
        mode_t mode = file->opened.st_mode;

        input_close(file);
        return BAD_DATA(error, "%s: expected a regular file, found %s", path,
                        S_ISDIR(mode)    ? "a directory"
                        : S_ISFIFO(mode) ? "a pipe (FIFO), which cannot be read twice"
                                         : "a device");
    }
    file->size = (uint64_t)file->opened.st_size;
    return STATUS_OK;
}

void input_close(struct input *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

enum status input_read(const struct input *file, uint64_t offset, void *buffer, size_t size,
                       struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(file->descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));

        if (got < 0 && errno != EINTR)
            return TROUBLE(error, "%s: cannot read byte %" PRIu64 ": %s", file->path, offset + done,
                           strerror(errno));
        if (got == 0)
            return BAD_DATA(error, "%s: the file %s: byte %" PRIu64 " is past its end", file->path,
                            offset + done < file->size ? "changed while it was read"
                                                       : "is too short",
                            offset + done);
        done += got > 0 ? (size_t)got : 0;
    }
    return STATUS_OK;
}

enum status input_load(const char *path, size_t limit, char **bytes, size_t *size,
                       struct error *error)
{
    struct input file;
    enum status status;

    TRY(input_open_stored(&file, path, error));
    *size = file.size;
    *bytes = file.size <= limit ? calloc(file.size + 1, 1) : NULL;
    if (file.size > limit)
        status =
            BAD_DATA(error, "%s: the file is larger than the limit of %zu MiB", path, limit >> 20);
    else
        status = *bytes ? input_read(&file, 0, *bytes, file.size, error) : NO_MEMORY(error);
    if (status != STATUS_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    input_close(&file);
    return status;
}

enum status input_check_unchanged(const struct input *file, struct error *error)
{
    const struct stat *then = &file->opened;
    struct stat now;

    if (stat(file->path, &now) != 0 || now.st_dev != then->st_dev || now.st_ino != then->st_ino ||
        now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
        return BAD_DATA(error, "%s: the file changed while it was read; is its run still going?",
                        file->path);
    return STATUS_OK;
}
