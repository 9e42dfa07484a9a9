#include "compare/model/shape.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/status.h"

bool shape_init(struct shape *shape, int rank, const uint64_t *dims)
{
    bool too_large = false, empty = false;

    *shape = (struct shape){rank, dims, 1};
    if (rank > MAX_RANK)
        return false;
    for (int axis = 0; axis < rank; axis++) {
        too_large |= __builtin_mul_overflow(shape->count, dims[axis], &shape->count);
        empty |= dims[axis] == 0;
    }
    return empty || (!too_large && shape->count <= UINT64_C(1) << 62);
}

bool shape_equal(const struct shape *golden, const struct shape *actual)
{
    if (golden->rank != actual->rank || golden->count != actual->count)
        return false;
    for (int axis = 0; axis < golden->rank; axis++)
        if (golden->dims[axis] != actual->dims[axis])
            return false;
    return true;
}

void shape_coordinates(const struct shape *shape, uint64_t index, uint64_t coordinates[MAX_RANK])
{
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        coordinates[axis] = index % shape->dims[axis];
        index /= shape->dims[axis];
    }
}

void shape_format(const struct shape *shape, char text[SHAPE_TEXT_SIZE])
{
    snprintf(text, SHAPE_TEXT_SIZE, "%s", shape->rank ? "" : shape->count ? "scalar" : "null");
    for (int axis = 0; axis < shape->rank; axis++)
        append(text, SHAPE_TEXT_SIZE, "%s%" PRIu64, axis ? "x" : "", shape->dims[axis]);
}

void shape_leading_box(const struct shape *shape, uint64_t first, uint64_t count, struct box *box)
{
    shape_coordinates(shape, first, box->start);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        uint64_t length = shape->dims[axis];

        box->count[axis] = max_u64(1, min_u64(count, length - box->start[axis]));
        /* Outer axes can only advance over whole rows. */
        count = box->count[axis] == length ? count / length : 1;
    }
}

void box_add_axes(struct box *box, int rank, const struct shape *shape)
{
    for (int axis = rank; axis < shape->rank; axis++) {
        box->start[axis] = 0;
        box->count[axis] = shape->dims[axis];
    }
}

uint64_t box_count(const struct shape *shape, const struct box *box)
{
    uint64_t count = 1;

    for (int axis = 0; axis < shape->rank; axis++)
        count *= box->count[axis];
    return count;
}

uint64_t box_index(const struct shape *shape, const struct box *box, uint64_t offset)
{
    uint64_t index = 0, stride = 1;

    for (int axis = shape->rank - 1; axis > 0; axis--) {
        index += (box->start[axis] + offset % box->count[axis]) * stride;
        offset /= box->count[axis];
        stride *= shape->dims[axis];
    }
    return shape->rank ? index + (box->start[0] + offset) * stride : 0;
}

uint64_t box_run_length(const struct shape *shape, const struct box *box)
{
    uint64_t length = 1;

    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        length *= box->count[axis];
        if (box->count[axis] != shape->dims[axis])
            break;
    }
    return length;
}
