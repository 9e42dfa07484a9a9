#include "readers/reader.h"

#include <unistd.h>

#include "readers/binary/layout.h"
#include "readers/binary/raw.h"
#include "readers/folder/folder.h"
#include "readers/input/signature.h"
#include "readers/text/format.h"

const struct reader *reader_by_signature(const struct input *input)
{
    const struct signature *signature = input_signature(input);

    return signature && signature->reader ? reader_find(signature->reader) : NULL;
}

static bool is_benchmark(const struct reader *reader)
{
    return reader && !reader->open;
}

void reader_give_rule(const struct reader *reader, struct source *source)
{
    for (size_t i = 0; is_benchmark(reader) && i < source->field_count; i++) {
        struct field *field = &source->fields[i];

        if (field_is_data(field) && !field->rule) {
            field->rule = &reader->rule;
            field->rule_is_general = true;
            field->peak_group = reader->shares_peak;
        }
    }
}

/* A layout, a plugin and single bytes account for a file's headers. Floats would hide among them.
 */
static bool describes_every_byte(const struct read_options *options)
{
    const struct reader *named = options->reader;
    struct raw_type type;
    struct error ignored;

    if (options->type)
        return raw_type_parse(options->type, &type, &ignored) == STATUS_OK && type.type == DTYPE_U8;
    return options->layout || (named && named != reader_find(named->name));
}

static bool reads_text(const struct reader *reader)
{
    return reader && (reader->text || reader == reader_find("text"));
}

static bool signature_decides(const struct input *input, const struct signature *signature,
                              const struct read_options *options)
{
    if (!signature || options->overrules_signature)
        return false;
    if (reads_text(options->reader) && input_is_text(input)) /* A plain PGM image is text too. */
        return false;
    return (signature->reader && !signature->is_indirect) || !describes_every_byte(options);
}

static enum status choose(const struct input *input, const struct read_options *options,
                          const struct reader **reader, struct error *error)
{
    const struct signature *signature = input_signature(input);

    *reader = options->reader;
    if (signature_decides(input, signature, options)) {
        if (!signature->reader)
            return BAD_DATA(error, "%s: the file is %s, which is not read; %s", input->path,
                            signature->name, signature->advice);
        *reader = reader_find(signature->reader);
    } else if (!*reader && (options->type || options->layout)) {
        *reader = reader_find("raw");
    }
    if (!*reader)
        return BAD_DATA(error, "%s: the file has no known signature; name its format with %s",
                        input->path,
                        input_is_text(input) ? "--reader text, or a benchmark's reader"
                                             : "--type, --layout or a benchmark's --reader");
    return STATUS_OK;
}

static enum status open_source(struct input *input, const struct read_options *options,
                               struct source **source, struct error *error)
{
    const struct reader *reader, *named = options->reader;

    if (input->size == 0)
        return FAULT(error, CAUSE_MISSING, "%s: the file is empty", input->path);
    TRY(choose(input, options, &reader, error));
    if (reader->open)
        TRY(reader->open(input, options, source, error));
    else if (reader->text)
        TRY(text_open(input, reader->text, options, source, error));
    else
        TRY(layout_open(input, reader->describe, reader, source, error));

    /* A benchmark keeps its tolerance when its results are saved in another format. */
    const struct reader *owner = is_benchmark(named) ? named : reader;
    reader_give_rule(owner, *source);
    (*source)->reader = reader->name;
    if (owner->note)
        (*source)->note = owner->note;
    (*source)->overruled =
        options->type || options->layout ? !(*source)->used_type : named && named != owner;
    return STATUS_OK;
}

static enum status close_unless_opened(enum status status, struct source **source)
{
    if (status != STATUS_OK) {
        source_close(*source);
        *source = NULL;
    }
    return status;
}

/* The source takes the input over, or else it is closed. */
static enum status open_or_close(struct input *input, const struct read_options *options,
                                 struct source **source, struct error *error)
{
    *source = NULL;

    enum status status = open_source(input, options, source, error);
    input_close(input);
    return close_unless_opened(status, source);
}

enum status reader_open_input(const struct input *input, const struct read_options *options,
                              struct source **source, struct error *error)
{
    struct input borrowed = input_slice(input, 0, input->size);

    return open_or_close(&borrowed, options, source, error);
}

static bool ends_a_line(const struct input *input)
{
    struct error ignored;
    char last;

    return input_read(input, input->size - 1, &last, 1, &ignored) == STATUS_OK && last == '\n';
}

/*
 * What the user named applies to the files of a folder that it suits. Any other file without a
 * signature is compared as text if it is text, and otherwise as exact bytes.
 */
static enum status open_in_folder(const struct input *input, const struct read_options *options,
                                  struct source **source, struct error *error)
{
    const struct reader *named = options->reader;
    bool names_binary = options->type || options->layout || (named && named->describe);
    /* A few numbers can look like text, but they seldom end as it does. */
    bool is_text = input_is_text(input) && (!names_binary || ends_a_line(input));
    struct read_options own = *options;

    if ((is_text ? reads_text(named) : names_binary) || input_signature(input))
        return reader_open_input(input, options, source, error);
    own.type = own.layout = NULL;
    own.reader = reader_find("text");

    /* What is no proper text after all, such as nothing but spaces, is bytes too. */
    enum status status = is_text ? reader_open_input(input, &own, source, error) : STATUS_BAD_DATA;
    if (status == STATUS_BAD_DATA) {
        status = reader_open_input(input, &(struct read_options){.type = "u8"}, source, error);
        if (status == STATUS_OK) {
            (*source)->fields[0].exact = true;
            (*source)->note = "binary files without a signature are compared as exact bytes; for a "
                              "tolerance, give their type or layout";
        }
    }
    TRY(status);
    (*source)->overruled = true;
    return STATUS_OK;
}

enum status reader_open(const char *path, const struct read_options *options,
                        struct source **source, struct error *error)
{
    const char *hint =
        options->reader && !options->is_golden ? options->reader->missing_hint : NULL;
    struct input input;
    struct stat found;

    *source = NULL;
    if (!input_is_pipe(path) && stat(path, &found) == 0 && S_ISDIR(found.st_mode))
        return close_unless_opened(folder_open(path, options, open_in_folder, source, error),
                                   source);

    enum status status = input_open(&input, path, error);
    if (status == STATUS_OK)
        return open_or_close(&input, options, source, error);
    if (hint && access(path, F_OK) != 0)
        append(error->message, MESSAGE_SIZE, "; %s", hint);
    return status;
}
