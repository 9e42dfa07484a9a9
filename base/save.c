#include "base/save.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/own_files.h"

enum status cannot_write(const char *path, struct error *error)
{
    return TROUBLE(error, "cannot write %s: %s", path, strerror(errno ? errno : EIO));
}

enum status save_draft(const char *path, const char *draft, struct content content,
                       struct error *error)
{
    FILE *out = fopen(draft, "wxe");

    if (!out)
        return cannot_write(path, error);

    enum status status = content.write(out, draft, content.context, error);
    if (status == STATUS_OK && (fflush(out) != 0 || ferror(out) || fsync(fileno(out)) != 0))
        status = cannot_write(path, error);
    if (fclose(out) != 0 && status == STATUS_OK)
        status = cannot_write(path, error);
    if (status != STATUS_OK)
        unlink(draft);
    return status;
}

enum status save_commit(const char *path, const char *draft, struct error *error)
{
    enum status status = rename(draft, path) == 0 ? STATUS_OK : cannot_write(path, error);

    if (status != STATUS_OK)
        unlink(draft);
    return status;
}

enum status save_file(const char *path, struct content content, struct error *error)
{
    const char *slash = strrchr(path, '/');
    char draft[PATH_MAX + NAME_MAX];
    struct timespec now;

    /* The address tells threads apart, and the time tells machines apart. */
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(draft, sizeof draft, "%.*s" DRAFT_PREFIX "%d-%" PRIxPTR "-%ld",
             slash ? (int)(slash + 1 - path) : 0, path, (int)getpid(), (uintptr_t)draft,
             now.tv_nsec);
    TRY(save_draft(path, draft, content, error));
    return save_commit(path, draft, error);
}
