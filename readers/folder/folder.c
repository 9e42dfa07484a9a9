#include "readers/folder/folder.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/map.h"
#include "compare/compare.h"
#include "readers/folder/listing.h"

struct file {
    const char *path;
    const char *name;      /* With its backslashes escaped, as in any field's name. */
    struct source *source; /* NULL if it could not be opened. */
    const char *flaw;      /* Why not, or what is wrong with it beside its counterpart. */
    enum cause flaw_cause;
    struct file *counterpart; /* In the other folder, or NULL. Set by pair_files. */
    size_t first_field, field_count;
    atomic_bool was_read;
};

/* The `detail` of a folder's field. */
struct origin {
    struct file *file;
    const struct field *field; /* NULL if the file could not be opened. */
};

struct folder {
    struct source source;
    struct file *files;
    size_t file_count;
    int shared_spool;
    unsigned peak_groups; /* How many have been given out. */
};

/* The same field in its own file's source. */
static enum status find_view(const struct field *field, struct view *view, struct error *error)
{
    const struct origin *origin = field->detail;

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
    const struct origin *origin = field->detail;

    source = origin->file->source;
    if (origin->field && source->ops->locate)
        source->ops->locate(source, origin->field, index, place);
}

static const char *name_in_folder(struct folder *folder, const struct file *file,
                                  const struct source *source, const struct field *field)
{
    if (source->field_count == 1 && strcmp(field->name, "values") == 0)
        return file->name;
    return arena_printf(&folder->source.arena, "%s/%s", file->name, name_plain(field->name));
}

/* An archive would call the one array of "fc.weight.npy" just "fc.weight". */
static const char *stem_of(struct folder *folder, const struct file *file, size_t arrays)
{
    const char *dot = strrchr(file->name, '.');

    if (arrays != 1)
        return NULL;
    return dot && !strchr(dot, '/')
               ? arena_copy(&folder->source.arena, file->name, (size_t)(dot - file->name))
               : file->name;
}

static bool is_array(const struct field *field)
{
    return !field->is_dimension && !field->is_container;
}

static enum status add_field(struct folder *folder, struct field field, struct origin origin,
                             struct error *error)
{
    field.detail = arena_copy(&folder->source.arena, &origin, sizeof origin);
    if (origin.file->flaw) {
        field.flaw = origin.file->flaw;
        field.flaw_cause = origin.file->flaw_cause;
    }
    return field.name && field.detail ? source_add_field(&folder->source, &field, error)
                                      : NO_MEMORY(error);
}

static enum status add_own_fields(struct folder *folder, struct file *file, struct error *error)
{
    const struct source *source = file->source;
    uint8_t groups[UINT8_MAX + 1] = {0};
    size_t arrays = 0;

    for (size_t i = 0; i < source->field_count; i++)
        arrays += is_array(&source->fields[i]);
    for (size_t i = 0; i < source->field_count; i++) {
        struct field field = source->fields[i];

        /* Files never share a peak. When the numbers run out, each field has its own. */
        if (field.peak_group && !groups[field.peak_group] && folder->peak_groups < UINT8_MAX)
            groups[field.peak_group] = (uint8_t)++folder->peak_groups;
        field.peak_group = groups[field.peak_group];
        field.name = name_in_folder(folder, file, source, &field);
        field.stem = is_array(&field) ? stem_of(folder, file, arrays) : NULL;
        TRY(add_field(folder, field, (struct origin){file, &source->fields[i]}, error));
    }
    return STATUS_OK;
}

/* A file that cannot be read takes its counterpart's names, so that its flaw explains them. */
static enum status add_file_fields(struct folder *folder, struct file *file,
                                   const struct source *counterpart, struct error *error)
{
    file->first_field = folder->source.field_count;
    if (file->source)
        TRY(add_own_fields(folder, file, error));
    for (size_t i = 0; !file->source && i < (counterpart ? counterpart->field_count : 1); i++) {
        struct field field = unreadable_field(
            counterpart ? name_in_folder(folder, file, counterpart, &counterpart->fields[i])
                        : file->name);

        field.stem = stem_of(folder, file, counterpart ? 0 : 1);
        TRY(add_field(folder, field, (struct origin){file}, error));
    }
    file->field_count = folder->source.field_count - file->first_field;
    return STATUS_OK;
}

/* BAD_DATA becomes the file's flaw, and concerns no other file. */
static enum status keep_flaw(struct folder *folder, struct file *file, enum status status,
                             struct error *error)
{
    if (status != STATUS_BAD_DATA)
        return status;
    file->flaw_cause = error->cause;
    file->flaw = arena_printf(&folder->source.arena, "%s", error->message);
    return file->flaw ? STATUS_OK : NO_MEMORY(error);
}

static enum status pair_files(struct folder *folder, const struct folder *other,
                              struct error *error)
{
    struct map by_name = {0};
    const void **slot = NULL;

    for (size_t i = 0; i < other->file_count + folder->file_count; i++) {
        bool is_own = i >= other->file_count;
        struct file *file = is_own ? &folder->files[i - other->file_count] : &other->files[i];

        if (!(slot = map_slot(&by_name, file->name, strlen(file->name))))
            break;
        if (is_own)
            file->counterpart = (struct file *)*slot;
        else
            *slot = file;
    }
    map_clear(&by_name);
    return slot ? STATUS_OK : NO_MEMORY(error);
}

static struct source *counterpart_of(const struct file *file)
{
    return file->counterpart ? file->counterpart->source : NULL;
}

static enum status list_fields_anew(struct folder *folder, bool is_output, struct error *error)
{
    folder->source.field_count = folder->peak_groups = 0;
    for (struct file *file = folder->files; file < folder->files + folder->file_count; file++)
        TRY(add_file_fields(folder, file, is_output ? counterpart_of(file) : NULL, error));
    return STATUS_OK;
}

static enum status narrow(struct source *source, const struct source *other, struct error *error)
{
    struct folder *folder = (struct folder *)source;

    if (other->ops == source->ops)
        TRY(pair_files(folder, (const struct folder *)other, error));
    for (struct file *file = folder->files; file < folder->files + folder->file_count; file++) {
        const struct source *against = other->ops == source->ops ? counterpart_of(file) : other;

        if (against && file->source && file->source->ops->narrow)
            TRY(file->source->ops->narrow(file->source, against, error));
    }
    return list_fields_anew(folder, false, error);
}

static enum status align(struct source *golden_source, struct source *actual_source,
                         struct error *error)
{
    struct folder *golden = (struct folder *)golden_source,
                  *actual = (struct folder *)actual_source;

    TRY(pair_files(actual, golden, error));
    for (struct file *file = actual->files; file < actual->files + actual->file_count; file++) {
        struct source *expected = counterpart_of(file);

        if (expected && file->source && expected->ops == file->source->ops &&
            expected->ops->align) {
            enum status status = expected->ops->align(expected, file->source, error);

            TRY(error->source == expected ? keep_flaw(golden, file->counterpart, status, error)
                                          : keep_flaw(actual, file, status, error));
        }
    }
    /* The fields take on their files' flaws. */
    TRY(list_fields_anew(actual, true, error));
    return list_fields_anew(golden, false, error);
}

static enum status review(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error)
{
    const struct folder *folder = (struct folder *)actual;

    for (size_t i = 0;
         golden->ops == actual->ops && result->verdict == VERDICT_PASS && i < folder->file_count;
         i++) {
        const struct file *file = &folder->files[i];
        struct source *expected = counterpart_of(file);
        struct policy within = *policy;

        within.owner = file->name;
        if (expected && file->was_read && file->source->ops->review)
            TRY(file->source->ops->review(expected, file->source, &within, engine, result, error));
    }
    return STATUS_OK;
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

    for (const struct file *file = folder->files; file < folder->files + folder->file_count;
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

static enum status open_one(struct folder *folder, struct file *file,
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
        struct file *file = &folder->files[folder->file_count++];

        file->path = listing->files[i].path;
        if (!(file->name = escape_backslashes(arena, listing->files[i].name)))
            return NO_MEMORY(error);
        TRY(keep_flaw(folder, file, open_one(folder, file, options, open_file, error), error));
        TRY(add_file_fields(folder, file, NULL, error));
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
        .narrow = narrow,
        .align = align,
        .review = review,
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
    folder->source.overruled = options->reader || options->type || options->layout;

    enum status status = listing_read(&listing, path, &folder->source.arena, error);
    if (status == STATUS_OK)
        status = open_all(folder, &listing, options, open_file, error);
    free(listing.files);
    return status;
}
