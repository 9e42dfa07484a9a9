#include "driver/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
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

bool path_is_top(const char *path)
{
    return strcmp(path, "/") == 0 || strcmp(path, ".") == 0;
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
    folder = path_absolute(folder);
    return strcmp(name, ".") == 0    ? folder
           : strcmp(name, "..") == 0 ? path_folder(folder)
                                     : path_join(folder, name);
}

const char *path_in_full(const char *path)
{
    static const char *current;

    if (!current)
        current = path_absolute(".");
    return path_join(current, path);
}

const char *path_of_entry(const char *path)
{
    return path_join(path_absolute(path_folder(path)), basename(permanent_printf("%s", path)));
}

const char *path_within(const char *folder, const char *path)
{
    size_t length = strlen(folder) - (strcmp(folder, "/") == 0);

    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + strspn(path + length, "/");
}

const char *file_identity(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0
               ? permanent_printf("%jx:%jx", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino)
               : path_absolute(path);
}

bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || same_file(path, "/dev/stdout");
}

bool is_absent(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool is_folder(const char *path)
{
    struct stat file;

    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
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
        *name = permanent_printf("%s/%s.%d.%.200s", folder, date, ++repeats,
                                 path_name(path_of_entry(path)));
    } while (lstat(*name, &existing) == 0);
    return make_folders(folder, error);
}

enum status make_folders(const char *path, struct error *error)
{
    int result = mkdir(path, 0777);

    if (result != 0 && errno == ENOENT && strcmp(path_folder(path), path) != 0) {
        TRY(make_folders(path_folder(path), error));
        result = mkdir(path, 0777);
    }

    int problem = errno;
    if (result != 0 && !is_folder(path))
        return TROUBLE(error, "cannot create the folder %s: %s", path, strerror(problem));
    return STATUS_OK;
}

enum status move_aside(const char *path, const char **kept, struct error *error)
{
    TRY(earlier_name(path, kept, error));
    if (rename(path, *kept) != 0)
        return TROUBLE(error, "cannot move %s to %s: %s", path, *kept, strerror(errno));
    return STATUS_OK;
}

enum status folder_claim(const char *path, struct error *error)
{
    static struct strings claimed;

    TRY(make_folders(path, error));
    if (strings_have(claimed, file_identity(path)))
        return STATUS_OK;

    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(path, W_OK) != 0)
        return TROUBLE(error, "cannot write to the folder %s: %s", path, strerror(errno));
    /* Some cluster file systems have no locks. Each file is still replaced whole there. */
    if (flock(descriptor, claim_kind | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return TROUBLE(
            error, "another simverify is using the folder %s; wait for it, or give another folder",
            path);
    strings_add(&claimed, file_identity(path));
    return STATUS_OK;
}

void folder_claims_share(void)
{
    claim_kind = LOCK_SH;
}
