/* Pairs the files of two folders, for what a reader can tell only from both sides. */
#include <string.h>

#include "base/map.h"
#include "compare/compare.h"
#include "readers/folder/files.h"

static enum status pair_files(struct folder *folder, const struct folder *other,
                              struct error *error)
{
    struct map by_name = {0};
    const void **slot = NULL;

    for (size_t i = 0; i < other->file_count + folder->file_count; i++) {
        bool is_own = i >= other->file_count;
        struct folder_file *file =
            is_own ? &folder->files[i - other->file_count] : &other->files[i];

        if (!(slot = map_slot(&by_name, file->name, strlen(file->name))))
            break;
        if (is_own)
            file->counterpart = (struct folder_file *)*slot;
        else
            *slot = file;
    }
    map_clear(&by_name);
    return slot ? STATUS_OK : NO_MEMORY(error);
}

static struct source *counterpart_of(const struct folder_file *file)
{
    return file->counterpart ? file->counterpart->source : NULL;
}

static enum status list_fields_anew(struct folder *folder, bool is_output, struct error *error)
{
    folder->source.field_count = folder->peak_groups = 0;
    for (struct folder_file *file = folder->files; file < folder->files + folder->file_count;
         file++)
        TRY(folder_add_fields(folder, file, is_output ? counterpart_of(file) : NULL, error));
    return STATUS_OK;
}

enum status folder_narrow(struct source *source, const struct source *other, struct error *error)
{
    struct folder *folder = (struct folder *)source;

    if (other->ops == source->ops)
        TRY(pair_files(folder, (const struct folder *)other, error));
    for (struct folder_file *file = folder->files; file < folder->files + folder->file_count;
         file++) {
        const struct source *against = other->ops == source->ops ? counterpart_of(file) : other;

        /* A format that aligns is judged by more than its fields, which takes two files of it. */
        if (against == other && other->ops->align)
            TRY(folder_keep_flaw(folder, file,
                                 FAULT(error, CAUSE_STRUCTURE,
                                       "%s is a folder, but %s is one file; name a file in it",
                                       source->path, other->path),
                                 error));
        else if (against && file->source && file->source->ops->narrow)
            TRY(file->source->ops->narrow(file->source, against, error));
    }
    return list_fields_anew(folder, false, error);
}

enum status folder_align(struct source *golden_source, struct source *actual_source,
                         struct error *error)
{
    struct folder *golden = (struct folder *)golden_source,
                  *actual = (struct folder *)actual_source;

    TRY(pair_files(actual, golden, error));
    for (struct folder_file *file = actual->files; file < actual->files + actual->file_count;
         file++) {
        struct source *expected = counterpart_of(file);

        if (expected && file->source && expected->ops == file->source->ops &&
            expected->ops->align) {
            enum status status = expected->ops->align(expected, file->source, error);

            TRY(error->source == expected
                    ? folder_keep_flaw(golden, file->counterpart, status, error)
                    : folder_keep_flaw(actual, file, status, error));
        }
    }
    /* The fields take on their files' flaws. */
    TRY(list_fields_anew(actual, true, error));
    return list_fields_anew(golden, false, error);
}

enum status folder_review(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error)
{
    const struct folder *folder = (struct folder *)actual;

    for (size_t i = 0;
         golden->ops == actual->ops && result->verdict == VERDICT_PASS && i < folder->file_count;
         i++) {
        const struct folder_file *file = &folder->files[i];
        struct source *expected = counterpart_of(file);
        struct policy within = *policy;

        within.owner = file->name;
        if (expected && file->was_read && file->source->ops->review)
            TRY(file->source->ops->review(expected, file->source, &within, engine, result, error));
    }
    return STATUS_OK;
}
