#include "readers/reader.h"

#include <strings.h>
#include <unistd.h>

#include "readers/binary/layout.h"
#include "readers/text/format.h"

void *input_source_new(size_t size, const struct source_ops *ops, struct input *file)
{
    struct input_source *opened = source_new(size, ops, file->path);

    if (opened) {
        opened->file = *file;
        opened->file.path = opened->source.path;
        file->descriptor = -1;
    }
    return opened;
}

enum status input_source_finish(struct source *source, struct error *error)
{
    return input_check_unchanged(&((struct input_source *)source)->file, error);
}

void input_source_close(struct source *source)
{
    input_close(&((struct input_source *)source)->file);
}

const struct reader *reader_find(const char *name)
{
    const struct reader *reader;

    for (size_t i = 0; (reader = reader_at(i)); i++)
        if (strcasecmp(reader->name, name) == 0)
            break;
    return reader;
}

const struct reader *reader_by_signature(const struct input *file)
{
    const struct reader *reader;

    for (size_t i = 0; (reader = reader_at(i)); i++)
        if (reader->has_signature && reader->has_signature(file))
            break;
    return reader;
}

static const struct reader *choose(const struct input *file, const struct read_options *options)
{
    const struct reader *signed_by =
        options->overrules_signature ? NULL : reader_by_signature(file);

    if (signed_by)
        return signed_by;
    if (!options->reader && (options->type || options->layout))
        return reader_find("raw");
    return options->reader;
}

void reader_give_rule(const struct reader *reader, struct source *source)
{
    bool is_benchmark = !reader->open;

    for (size_t i = 0; is_benchmark && i < source->field_count; i++) {
        struct field *field = &source->fields[i];

        if (field_is_data(field) && !field->rule) {
            field->rule = &reader->rule;
            field->peak_group = reader->shares_peak;
        }
    }
}

static enum status open_file(struct input *file, const struct read_options *options,
                             struct source **source, struct error *error)
{
    if (file->size == 0)
        return FAULT(error, CAUSE_MISSING, "%s: the file is empty", file->path);

    const struct reader *reader = choose(file, options);
    if (!reader)
        return BAD_DATA(error,
                        "%s: the file has no HDF5, .npy or safetensors signature; name its format "
                        "with --reader (text, or a benchmark), --type or --layout",
                        file->path);
    if (reader->open)
        TRY(reader->open(file, options, source, error));
    else if (reader->text)
        TRY(text_open(file, reader->text, options, source, error));
    else
        TRY(layout_open(file, reader->describe, reader, source, error));
    (*source)->reader = reader->name;
    (*source)->note = reader->note;
    reader_give_rule(reader, *source);
    return STATUS_OK;
}

enum status reader_open(const char *path, const struct read_options *options,
                        struct source **source, struct error *error)
{
    const char *hint =
        options->reader && !options->is_golden ? options->reader->missing_hint : NULL;
    struct input file;
    enum status status = input_open_stored(&file, path, error);

    *source = NULL;
    if (status == STATUS_OK)
        status = open_file(&file, options, source, error);
    else if (hint && access(path, F_OK) != 0)
        append(error->message, MESSAGE_SIZE, "; %s", hint);
    input_close(&file);
    if (status != STATUS_OK) {
        source_close(*source);
        *source = NULL;
    }
    return status;
}
