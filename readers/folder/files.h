/* What the parts of the folder reader share. */
#ifndef READERS_FOLDER_FILES_H
#define READERS_FOLDER_FILES_H

#include <stdatomic.h>

#include "readers/interface/interface.h"

struct folder_file {
    const char *path;
    const char *name;      /* With its backslashes escaped, as in any field's name. */
    struct source *source; /* NULL if it could not be opened. */
    const char *flaw;      /* Why not, or what is wrong with it beside its counterpart. */
    enum cause flaw_cause;
    struct folder_file *counterpart; /* In the other folder, or NULL. Set by pair_files. */
    size_t first_field, field_count;
    atomic_bool was_read;
};

/* The `detail` of a folder's field. */
struct folder_origin {
    struct folder_file *file;
    const struct field *field; /* NULL if the file could not be opened. */
};

struct folder {
    struct source source;
    struct folder_file *files;
    size_t file_count;
    int shared_spool;
    unsigned peak_groups; /* How many have been given out. */
};

/* A file that cannot be read takes its counterpart's names, so that its flaw explains them. */
enum status folder_add_fields(struct folder *folder, struct folder_file *file,
                              const struct source *counterpart, struct error *error);

/* BAD_DATA becomes the file's flaw, and concerns no other file. */
enum status folder_keep_flaw(struct folder *folder, struct folder_file *file, enum status status,
                             struct error *error);

/* The operations on two sources. Each runs its namesake on the files of one name. */
enum status folder_narrow(struct source *source, const struct source *other, struct error *error);
enum status folder_align(struct source *golden_source, struct source *actual_source,
                         struct error *error);
enum status folder_review(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error);

#endif
