#include "readers/folder/folder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "readers/folder/files.h"
#include "readers/folder/listing.h"

/* The same field in its own file's source. */
static enum status find_view(const struct field *field, struct view *view, struct error *error)
{
    const struct folder_origin *origin = field->detail;

    if (!origin->field)
        return BAD_DATA(error, "%s", field->flaw);
    origin->file->was_read = true;
    *view = (struct view){origin->file->source, origin->field};
    return STATUS_OK;
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    struct view view;

    (void)source;
    TRY(find_view(field, &view, error));
    return view_read_range(view, first, count, values, cursor, error);
}

static enum status read_box(struct source *source, const struct field *field, const struct box *box,
                            void *values, struct cursor *cursor, struct error *error)
{
    struct view view;

    (void)source;
    TRY(find_view(field, &view, error));
    return view_read_box(view, &field->shape, box, values, cursor, error);
}

static enum status read_records(struct source *source, const struct field_buffer *members,
                                size_t member_count, const struct box *box, struct cursor *cursor,
                                struct error *error)
{
    struct field_buffer *own = arena_alloc(&cursor->contents, member_count * sizeof *own);
    struct view view;

    if (!own)
        return NO_MEMORY(error);
    for (size_t i = 0; i < member_count; i++) {
        TRY(find_view(members[i].field, &view, error));
        own[i] = (struct field_buffer){view.field, members[i].values};
        source = view.source;
    }
    return source->ops->read_records(source, own, member_count, box, cursor, error);
}

static void locate(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE])
{
    const struct folder_origin *origin = field->detail;

    source = origin->file->source;
    if (origin->field && source->ops->locate)
        source->ops->locate(source, origin->field, index, place);
}

/* Patterns speak of the golden's names, and an output's field may be paired under another. */
static bool may_be_renamed(const struct folder *folder, const struct policy *policy,
                           const char *name)
{
    for (size_t i = 0; i < policy->renaming_count; i++)
        if (name_within(policy->renamings[i].actual, name))
            return true;
    return folder->source.field_count == 1;
}

static enum status list_files(struct source *source, const struct policy *policy,
                              struct strings *files, struct error *error)
{
    const struct folder *folder = (struct folder *)source;

    for (const struct folder_file *file = folder->files; file < folder->files + folder->file_count;
         file++) {
        const struct policy within = {
            .include = policy->include, .exclude = policy->exclude, .owner = file->name};
        bool is_selected = false, is_renamed = false;
        struct strings own = {0};

        for (size_t i = file->first_field; i < file->first_field + file->field_count; i++) {
            is_selected |= policy_selects(policy, source->fields[i].name);
            is_renamed |= may_be_renamed(folder, policy, source->fields[i].name);
        }
        if (file->source && (is_selected || is_renamed))
            TRY(source_files(file->source, is_renamed ? &(struct policy){0} : &within, &own,
                             error));
        else if (is_selected)
            TRY(source_add_file(source, files, file->path, error));
        for (size_t i = 0; i < own.count; i++)
            TRY(source_add_file(source, files, own.items[i], error));
    }
    return STATUS_OK;
}

/* A file that was left out, such as a log, may well still be growing. */
static enum status finish(struct source *source, struct error *error)
{
    const struct folder *folder = (struct folder *)source;

    for (size_t i = 0; i < folder->file_count; i++) {
        struct source *own = folder->files[i].source;

        if (folder->files[i].was_read && own->ops->finish)
            TRY(own->ops->finish(own, error));
    }
    return STATUS_OK;
}

static void close_folder(struct source *source)
{
    struct folder *folder = (struct folder *)source;

    for (size_t i = 0; i < folder->file_count; i++)
        source_close(folder->files[i].source);
    if (folder->shared_spool >= 0)
        close(folder->shared_spool);
}

static const char *escape_backslashes(struct arena *arena, const char *name)
{
    if (!strchr(name, '\\'))
        return name;

    char *escaped = arena_alloc(arena, 2 * strlen(name) + 1);
    for (char *at = escaped; at && *name; *at++ = *name++)
        if (*name == '\\')
            *at++ = '\\';
    return escaped;
}

static enum status open_one(struct folder *folder, struct folder_file *file,
                            const struct read_options *options, file_opener *open_file,
                            struct error *error)
{
    struct input input;

    if (options->policy &&
        !policy_selects(&(struct policy){.exclude = options->policy->exclude}, file->name))
        return BAD_DATA(error, "%s: the file is excluded", file->path);
    TRY(input_open_in_folder(&input, file->path, &folder->shared_spool, error));
    TRY(open_file(&input, options, &file->source, error));
    if (file->source->field_count == 0) {
        source_close(file->source);
        file->source = NULL;
        return FAULT(error, CAUSE_MISSING, "%s: the file holds nothing", file->path);
    }
    folder->source.overruled &= file->source->overruled;
    if (!folder->source.note)
        folder->source.note = file->source->note;
    return STATUS_OK;
}

static enum status open_all(struct folder *folder, const struct listing *listing,
                            const struct read_options *options, file_opener *open_file,
                            struct error *error)
{
    struct arena *arena = &folder->source.arena;

    if (listing->count == 0)
        return FAULT(error, CAUSE_MISSING, "%s: it is a directory that holds no file",
                     folder->source.path);
    if (!(folder->files = arena_alloc(arena, listing->count * sizeof *folder->files)))
        return NO_MEMORY(error);
    for (size_t i = 0; i < listing->count; i++) {
        struct folder_file *file = &folder->files[folder->file_count++];

        file->path = listing->files[i].path;
        if (!(file->name = escape_backslashes(arena, listing->files[i].name)))
            return NO_MEMORY(error);
        TRY(folder_keep_flaw(folder, file, open_one(folder, file, options, open_file, error),
                             error));
        TRY(folder_add_fields(folder, file, NULL, error));
    }
    return STATUS_OK;
}

enum status folder_open(const char *path, const struct read_options *options,
                        file_opener *open_file, struct source **source, struct error *error)
{
    static const struct source_ops ops = {
        .read_range = read_range,
        .read_box = read_box,
        .read_records = read_records,
        .locate = locate,
        .narrow = folder_narrow,
        .align = folder_align,
        .review = folder_review,
        .list_files = list_files,
        .finish = finish,
        .close = close_folder,
    };
    struct folder *folder = source_new(sizeof *folder, &ops, path);
    struct listing listing;

    if (!folder)
        return NO_MEMORY(error);
    *source = &folder->source;
    folder->shared_spool = -1;
    folder->source.reader = "folder";
    folder->source.is_ordered = true;
    folder->source.overruled = options->reader || options->type || options->layout;

    enum status status = listing_read(&listing, path, &folder->source.arena, error);
    if (status == STATUS_OK)
        status = open_all(folder, &listing, options, open_file, error);
    free(listing.files);
    return status;
}
