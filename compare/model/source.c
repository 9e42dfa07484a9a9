#include "compare/model/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void *source_new(size_t size, const struct source_ops *ops, const char *path)
{
    struct source *source = calloc(1, size);

    if (!source)
        return NULL;
    source->ops = ops;
    source->reader = "memory";
    source->path = arena_copy(&source->arena, path, strlen(path));
    if (!source->path) {
        free(source);
        return NULL;
    }
    return source;
}

static enum status read_memory(struct source *source, const struct field *field, uint64_t first,
                               size_t count, void *values, struct cursor *cursor,
                               struct error *error)
{
    (void)source, (void)cursor, (void)error;
    memcpy(values, dtype_at(field->type, field->detail, first), count * dtypes[field->type].size);
    return STATUS_OK;
}

struct source *memory_source_new(const char *label)
{
    static const struct source_ops ops = {.read_range = read_memory};

    return source_new(sizeof(struct source), &ops, label);
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->ops->close)
        source->ops->close(source);
    free(source->fields);
    arena_clear(&source->arena);
    free(source);
}

enum status source_add_field(struct source *source, const struct field *field, struct error *error)
{
    if (source->field_count == source->field_capacity) {
        size_t capacity = 2 * source->field_capacity + 4;
        struct field *fields = reallocarray(source->fields, capacity, sizeof *fields);

        if (!fields)
            return NO_MEMORY(error);
        source->fields = fields;
        source->field_capacity = capacity;
    }

    struct field copy = *field;
    const struct shape *last =
        source->field_count ? &source->fields[source->field_count - 1].shape : NULL;

    copy.name = arena_copy(&source->arena, field->name, strlen(field->name));
    copy.shape.dims = last && shape_equal(last, &field->shape)
                          ? last->dims
                          : arena_copy(&source->arena, field->shape.dims,
                                       (size_t)field->shape.rank * sizeof(uint64_t));
    if (!copy.name || !copy.shape.dims)
        return NO_MEMORY(error);
    source->fields[source->field_count++] = copy;
    return STATUS_OK;
}

enum status sources_narrow(struct source *const *sources, size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; sources[i]->ops->narrow && other < count; other++)
            if (other != i)
                TRY(sources[i]->ops->narrow(sources[i], sources[other], error));
    return STATUS_OK;
}

void cursor_release(struct cursor *cursor)
{
    if (cursor->release)
        cursor->release(cursor->state);
    arena_clear(&cursor->contents);
    *cursor = (struct cursor){0};
}

static enum status blame(struct view view, enum status status, struct error *error)
{
    if (status != STATUS_OK)
        error->source = view.source;
    return status;
}

enum status view_check_flaw(struct view view, struct error *error)
{
    return blame(view, view.field->flaw ? BAD_DATA(error, "%s", view.field->flaw) : STATUS_OK,
                 error);
}

enum status view_read_range(struct view view, uint64_t first, size_t count, void *values,
                            struct cursor *cursor, struct error *error)
{
    const struct source_ops *ops = view.source->ops;
    const struct shape *shape = &view.field->shape;

    if (!view.field->boxed)
        return blame(view,
                     ops->read_range(view.source, view.field, first, count, values, cursor, error),
                     error);
    for (size_t done = 0; done < count;) {
        void *next = (char *)values + done * dtypes[view.field->type].size;
        struct box box;

        shape_leading_box(shape, first + done, count - done, &box);
        TRY(blame(view, ops->read_box(view.source, view.field, &box, next, cursor, error), error));
        done += box_count(shape, &box);
    }
    return STATUS_OK;
}

enum status view_read_box(struct view view, const struct shape *shape, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error)
{
    if (view.field->boxed && shape_equal(shape, &view.field->shape))
        return blame(
            view, view.source->ops->read_box(view.source, view.field, box, values, cursor, error),
            error);

    uint64_t count = box_count(shape, box), run = box_run_length(shape, box);
    for (uint64_t done = 0; done < count; done += run)
        TRY(view_read_range(view, box_index(shape, box, done), run,
                            (char *)values + done * dtypes[view.field->type].size, cursor, error));
    return STATUS_OK;
}

void view_locate(struct view view, const struct shape *shape, uint64_t index,
                 char place[PLACE_SIZE])
{
    const struct field *field = view.field;
    const char *const *axes = shape_equal(shape, &field->shape) ? field->axes : NULL;
    bool has_parts = field->is_complex && shape->dims[shape->rank - 1] == 2;
    int rank = shape->rank - has_parts;
    uint64_t coordinates[MAX_RANK];

    shape_coordinates(shape, index, coordinates);
    place[0] = '\0';
    for (int axis = 0; axis < rank; axis++) {
        if (axes)
            append(place, PLACE_SIZE, "%s%s %" PRIu64, axis ? ", " : "", axes[axis],
                   coordinates[axis]);
        else
            append(place, PLACE_SIZE, "%s%" PRIu64 "%s", axis ? ", " : "[", coordinates[axis],
                   axis == rank - 1 ? "]" : "");
    }
    if (has_parts)
        append(place, PLACE_SIZE, " %s part", index % 2 ? "imaginary" : "real");
    if (view.source->ops->locate)
        view.source->ops->locate(view.source, field, index, place);
    if (place[0] == ' ') /* A scalar has no coordinates for the rest to follow. */
        memmove(place, place + 1, strlen(place));
}

const char *field_type_name(const struct field *field)
{
    if (field->is_complex && (field->type == DTYPE_F32 || field->type == DTYPE_F64))
        return field->type == DTYPE_F32 ? "c64" : "c128";
    return field->type == DTYPE_BYTES && field->kind ? field->kind : dtypes[field->type].name;
}
