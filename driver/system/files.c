#include "driver/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "driver/system/moment.h"
#include "driver/system/permanent.h"

static int claim_kind = LOCK_EX;

const char *path_join(const char *folder, const char *path)
{
    size_t length = strlen(folder);

    if (path[0] == '/' || length == 0 || strcmp(folder, ".") == 0)
        return path;
    return permanent_printf("%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", path);
}

const char *path_folder(const char *path)
{
    return dirname(permanent_printf("%s", path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *path_absolute(const char *path)
{
    char resolved[PATH_MAX];

    if (realpath(path, resolved))
        return permanent_printf("%s", resolved);

    const char *folder = path_folder(path), *name = basename(permanent_printf("%s", path));
    if (strcmp(folder, path) == 0)
        return path;
    return strcmp(name, ".") == 0 ? path_absolute(folder) : path_join(path_absolute(folder), name);
}

bool same_file(const char *path, const char *other)
{
    struct stat first, second;

    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int64_t modified_at(const char *path)
{
    struct stat file;

    if (stat(path, &file) != 0)
        return -1;
    if (file.st_mtim.tv_sec >= INT64_MAX / NANOSECONDS)
        return INT64_MAX;
    return file.st_mtim.tv_sec < 0 ? 0 : file.st_mtim.tv_sec * NANOSECONDS + file.st_mtim.tv_nsec;
}

enum status earlier_name(const char *path, const char **name, struct error *error)
{
    const char *folder = path_join(path_folder(path), EARLIER_FOLDER);
    time_t written = (time_t)(modified_at(path) / NANOSECONDS);
    struct stat existing;
    char date[32];
    int repeats = 0;

    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&written, &(struct tm){0}));
    do {
        *name = permanent_printf("%s/%s.%d.%.200s", folder, date, ++repeats, path_name(path));
    } while (lstat(*name, &existing) == 0);
    return make_folders(folder, error);
}

enum status make_folders(const char *path, struct error *error)
{
    int result = mkdir(path, 0777);
    struct stat existing;

    if (result != 0 && errno == ENOENT && strcmp(path_folder(path), path) != 0) {
        TRY(make_folders(path_folder(path), error));
        result = mkdir(path, 0777);
    }

    int problem = errno;
    if (result != 0 && (stat(path, &existing) != 0 || !S_ISDIR(existing.st_mode)))
        return TROUBLE(error, "cannot create the folder %s: %s", path, strerror(problem));
    return STATUS_OK;
}

/* Closes the descriptor. Returns 0 or an errno value. */
static int fill(int descriptor, bool sync, void (*write)(FILE *, const void *), const void *content)
{
    FILE *out = must(fdopen(descriptor, "w"));

    errno = 0;
    write(out, content);

    int problem = fflush(out) != 0 || ferror(out) || (sync && fsync(descriptor) != 0)
                      ? (errno ? errno : EIO)
                      : 0;
    return fclose(out) != 0 && !problem ? errno : problem;
}

static int replace(const char *path, void (*write)(FILE *, const void *), const void *content)
{
    char *temporary = permanent_printf("%s", path_join(path_folder(path), ".simverify-XXXXXX"));
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    mode_t mask = umask(0);

    umask(mask);
    if (descriptor < 0)
        return errno;
    fchmod(descriptor, 0666 & ~mask);

    int problem = fill(descriptor, true, write, content);
    if (!problem && rename(temporary, path) != 0)
        problem = errno;
    if (problem)
        unlink(temporary);
    return problem;
}

bool is_standard_output(const char *path)
{
    return path && (strcmp(path, "-") == 0 || same_file(path, "/dev/stdout"));
}

enum status file_check_spared(const char *report, const char *input, struct error *error)
{
    if (report && input && (strcmp(report, input) == 0 || same_file(report, input)))
        return TROUBLE(error, "the report would replace %s, which is an input", input);
    return STATUS_OK;
}

enum status file_save(const char *path, void (*write)(FILE *out, const void *content),
                      const void *content, struct error *error)
{
    struct stat existing;
    int problem;

    if (is_standard_output(path)) {
        write(stdout, content); /* main checks standard output before it exits. */
        return STATUS_OK;
    }
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        /* Renaming would replace the device or pipe itself. */
        int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);

        problem = descriptor < 0 || fcntl(descriptor, F_SETFL, 0) != 0
                      ? errno
                      : fill(descriptor, false, write, content);
    } else {
        problem = replace(path, write, content);
    }
    return problem ? TROUBLE(error, "cannot write %s: %s", path, strerror(problem)) : STATUS_OK;
}

enum status folder_claim(const char *path, struct error *error)
{
    TRY(make_folders(path, error));

    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(path, W_OK) != 0)
        return TROUBLE(error, "cannot write to the folder %s: %s", path, strerror(errno));
    /* Some cluster file systems have no locks. Each file is still replaced whole there. */
    if (flock(descriptor, claim_kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return TROUBLE(
            error, "another simverify is using the folder %s; wait for it, or give another folder",
            path);
    return STATUS_OK;
}

void folder_claims_share(void)
{
    claim_kind = LOCK_SH;
}
