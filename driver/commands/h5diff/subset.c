#include "driver/commands/h5diff/subset.h"

#include <stdlib.h>
#include <string.h>

enum status subset_parse(const char *text, const struct shape *shape, struct subset *subset,
                         struct error *error)
{
    uint64_t *lists[] = {subset->start, subset->stride, subset->count, subset->block};
    const char *at = text;
    bool fits = shape->rank > 0;

    subset->rank = shape->rank;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (int axis = 0; axis < shape->rank; axis++) {
            char *end;
            uint64_t number = strtoull(at, &end, 10);

            lists[list][axis] = end == at ? list > 0 : number;
            at = end + strspn(end, ", ");
        }
        fits &= strchr(";]", *at) != NULL;
        at += *at == ';';
    }
    for (int axis = 0; fits && axis < shape->rank; axis++) {
        uint64_t length = shape->dims[axis], start = subset->start[axis];
        uint64_t block = subset->block[axis], count = subset->count[axis];

        if (count == 1)
            subset->stride[axis] = block;
        fits = block && count && subset->stride[axis] >= block && start < length &&
               block <= length - start &&
               count - 1 <= (length - start - block) / subset->stride[axis];
    }
    if (!fits || strcmp(at, "]") != 0)
        return TROUBLE(error, "the subset [%s is malformed, or not inside its dataset", text);
    return STATUS_OK;
}

uint64_t subset_coordinate(const struct subset *subset, int axis, uint64_t at)
{
    if (axis >= subset->rank)
        return at;
    return subset->start[axis] + at / subset->block[axis] * subset->stride[axis] +
           at % subset->block[axis];
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    const struct subset_view *view = (const struct subset_view *)source;
    const struct subset *subset = view->subset;
    int last = field->shape.rank - 1;
    struct box box;

    for (uint64_t done = 0; done < count; done += box.count[last]) {
        shape_coordinates(&field->shape, first + done, box.start);

        uint64_t run = last < subset->rank && subset->stride[last] > subset->block[last]
                           ? subset->block[last]
                           : field->shape.dims[last];
        box.count[last] = min_u64(count - done, run - box.start[last] % run);
        for (int axis = 0; axis <= last; axis++) {
            box.start[axis] = subset_coordinate(subset, axis, box.start[axis]);
            box.count[axis] = axis == last ? box.count[last] : 1;
        }
        TRY(view_read_box(view->whole, &view->whole.field->shape, &box,
                          (char *)values + done * dtypes[field->type].size, cursor, error));
    }
    return STATUS_OK;
}

struct view subset_view(struct view whole, const struct subset *subset, struct subset_view *storage)
{
    static const struct source_ops ops = {.read_range = read_range};
    const struct shape *shape = &whole.field->shape;

    *storage = (struct subset_view){{&ops, whole.source->path}, *whole.field, {0}, whole, subset};
    for (int axis = 0; axis < shape->rank; axis++)
        storage->dims[axis] =
            axis < subset->rank ? subset->count[axis] * subset->block[axis] : shape->dims[axis];
    shape_init(&storage->field.shape, shape->rank, storage->dims);
    storage->field.boxed = false;
    storage->field.chunk = NULL;
    storage->field.records = NULL;
    return (struct view){&storage->source, &storage->field};
}
