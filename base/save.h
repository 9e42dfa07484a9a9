/*
 * The one way to write a file: into a draft beside it, which is synced and then renamed. Whatever
 * happens to the process or the disk, the file is either the old one or the whole new one.
 */
#ifndef BASE_SAVE_H
#define BASE_SAVE_H

#include <stdio.h>

#include "base/status.h"

struct content {
    /* Need not check its writes to `out`. `draft` is that file's path, for libraries that open it.
     */
    enum status (*write)(FILE *out, const char *draft, const void *context, struct error *error);
    const void *context;
};

/* Safe on several threads, and on machines that share the folder. */
enum status save_file(const char *path, struct content content, struct error *error);

/* Its two steps, for replacing several files together. Each removes the draft if it fails. */
enum status save_draft(const char *path, const char *draft, struct content content,
                       struct error *error);
enum status save_commit(const char *path, const char *draft, struct error *error);

/* STATUS_TROUBLE, with the reason that errno gives. */
enum status cannot_write(const char *path, struct error *error);

#endif
