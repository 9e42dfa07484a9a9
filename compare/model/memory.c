#include "compare/model/memory.h"

#include <string.h>

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    (void)source, (void)cursor, (void)error;
    memcpy(values, dtype_at(field->type, field->detail, first), count * dtypes[field->type].size);
    return STATUS_OK;
}

struct source *memory_source_new(const char *label)
{
    static const struct source_ops ops = {.read_range = read_range};

    return source_new(sizeof(struct source), &ops, label);
}
