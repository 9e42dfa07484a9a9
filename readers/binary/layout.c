#include "readers/binary/layout.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "compare/model/value.h"

static uint64_t bytes_left(const struct layout *file)
{
    return file->status == STATUS_OK ? file->opened->file.size - file->next.offset : 0;
}

static struct field *last_field(struct layout *file)
{
    if (file->status != STATUS_OK)
        return &file->unused;
    return &file->opened->source.fields[file->opened->source.field_count - 1];
}

void layout_require(struct layout *file, bool holds, const char *format, ...)
{
    char reason[MESSAGE_SIZE];
    va_list arguments;

    if (holds || file->status != STATUS_OK)
        return;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    file->status = BAD_DATA(file->error, "%s: %s", file->opened->file.path, reason);
}

struct field *layout_array(struct layout *file, const char *name, enum dtype type,
                           const struct dimensions *dimensions)
{
    struct field field = {.name = name, .type = type, .flat = dimensions->rank == 1};
    uint64_t bytes = 0;
    bool countable = shape_init(&field.shape, dimensions->rank, dimensions->dims) &&
                     !__builtin_mul_overflow(field.shape.count, dtypes[type].size, &bytes);

    if (file->next.decode)
        bytes = file->next.decoded_bytes;
    layout_require(file, countable, "\"%s\" at offset %" PRIu64 " would be larger than any file",
                   name, file->next.offset);
    layout_require(file, bytes <= bytes_left(file),
                   "\"%s\" needs %" PRIu64 " byte%s at offset %" PRIu64
                   ", but the file ends after %" PRIu64 " of them",
                   name, bytes, PLURAL(bytes), file->next.offset, bytes_left(file));
    if (file->status == STATUS_OK)
        file->status = stored_add(&file->opened->source, field, &file->next, file->error);
    file->next.offset += bytes;
    return last_field(file);
}

long double layout_integer(struct layout *file, const char *name, enum dtype type)
{
    struct field *field = layout_array(file, name, type, SCALAR);
    uint64_t bits = 0;

    field->exact = true;
    if (file->status == STATUS_OK)
        file->status = view_read_range((struct view){&file->opened->source, field}, 0, 1, &bits,
                                       NULL, file->error);
    return value_load(type, &bits);
}

uint64_t layout_count_of(struct layout *file, const char *name, enum dtype type)
{
    long double count = layout_integer(file, name, type);

    last_field(file)->is_dimension = true;
    layout_require(file, count >= 0, "expected a count for \"%s\", found %.0Lf", name, count);
    return count >= 0 ? (uint64_t)count : 0;
}

uint64_t layout_count(struct layout *file, const char *name)
{
    return layout_count_of(file, name, DTYPE_U32);
}

uint64_t layout_rest(struct layout *file, uint64_t item_bytes)
{
    uint64_t left = bytes_left(file);

    if (item_bytes == 0)
        return 0;
    layout_require(file, left % item_bytes == 0,
                   "expected whole items of %" PRIu64 " bytes from offset %" PRIu64
                   " on, but the file ends %" PRIu64 " byte%s into item %" PRIu64,
                   item_bytes, file->next.offset, left % item_bytes, PLURAL(left % item_bytes),
                   left / item_bytes);
    return left / item_bytes;
}

enum status layout_open(struct input *file, void (*describe)(struct layout *), const void *context,
                        struct source **source, struct error *error)
{
    struct layout layout = {.context = context, .error = error};

    TRY(stored_open(file, &layout.opened, source, error));
    describe(&layout);

    uint64_t left = bytes_left(&layout);
    layout_require(&layout, left == 0,
                   "the file should end at offset %" PRIu64 ", but has %" PRIu64 " extra byte%s",
                   layout.next.offset, left, PLURAL(left));
    return layout.status;
}
