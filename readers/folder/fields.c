/* Gives the fields of each file their names in the folder. */
#include <string.h>

#include "readers/folder/files.h"

static const char *name_in_folder(struct folder *folder, const struct folder_file *file,
                                  const struct source *source, const struct field *field)
{
    if (source->field_count == 1 && strcmp(field->name, "values") == 0)
        return file->name;
    return arena_printf(&folder->source.arena, "%s/%s", file->name, name_plain(field->name));
}

/* An archive would call the one array of "fc.weight.npy" just "fc.weight". */
static const char *stem_of(struct folder *folder, const struct folder_file *file, size_t arrays)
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

static enum status add_field(struct folder *folder, struct field field, struct folder_origin origin,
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

static enum status add_own_fields(struct folder *folder, struct folder_file *file,
                                  struct error *error)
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
        TRY(add_field(folder, field, (struct folder_origin){file, &source->fields[i]}, error));
    }
    return STATUS_OK;
}

enum status folder_add_fields(struct folder *folder, struct folder_file *file,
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
        TRY(add_field(folder, field, (struct folder_origin){file}, error));
    }
    file->field_count = folder->source.field_count - file->first_field;
    return STATUS_OK;
}

enum status folder_keep_flaw(struct folder *folder, struct folder_file *file, enum status status,
                             struct error *error)
{
    if (status != STATUS_BAD_DATA)
        return status;
    file->flaw_cause = error->cause;
    file->flaw = arena_printf(&folder->source.arena, "%s", error->message);
    return file->flaw ? STATUS_OK : NO_MEMORY(error);
}
