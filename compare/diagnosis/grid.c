#include "compare/diagnosis/grid.h"

struct grid grid_of(const struct pair *pair)
{
    const struct shape *shape = pair->shape;
    bool is_complex = (pair->golden.field->is_complex || pair->actual.field->is_complex) &&
                      shape->rank > 0 && shape->dims[shape->rank - 1] == 2;
    struct grid grid = {.dims = {1, 1, 1}, .parts = is_complex ? 2 : 1};

    grid.count = shape->count / grid.parts;
    for (int axis = shape->rank - 1 - is_complex; axis >= 0; axis--) {
        if (shape->dims[axis] > 1) {
            grid.rank += grid.rank < AXES;
            grid.dims[AXES - grid.rank] *= shape->dims[axis];
        }
    }
    grid.rank += grid.rank == 0;
    return grid;
}

void grid_locate(const struct grid *grid, uint64_t element, uint64_t at[AXES])
{
    uint64_t row = element / grid->dims[COLUMN];

    at[LAYER] = row / grid->dims[ROW];
    at[ROW] = row % grid->dims[ROW];
    at[COLUMN] = element % grid->dims[COLUMN];
}

struct owner grid_owner(const struct grid *grid, const struct shape *thread_block, uint64_t element)
{
    struct owner owner = {.rank = grid->rank};
    uint64_t at[AXES] = {0, 0, element}, size[AXES] = {1, 1, thread_block->count};

    if (grid->rank == 1 || thread_block->rank == 1) {
        owner.rank = 1;
    } else {
        grid_locate(grid, element, at);
        for (int axis = 0; axis < thread_block->rank && axis < AXES; axis++)
            size[COLUMN - axis] = thread_block->dims[axis];
    }
    for (int axis = 0; axis < AXES; axis++) {
        owner.block[axis] = at[axis] / max_u64(size[axis], 1);
        owner.thread[axis] = at[axis] % max_u64(size[axis], 1);
    }
    owner.number = grid_element(size, owner.thread);
    return owner;
}

const char *grid_axis_name(const struct grid *grid, int axis)
{
    static const char *const names[AXES] = {"layer", "row", "column"};

    return grid->rank == 1 ? "element" : names[axis];
}

bool grid_next_segment(const struct grid *grid, const struct batch *batch, size_t end,
                       struct segment *segment)
{
    uint64_t width = grid->dims[COLUMN] * grid->parts;
    size_t offset = segment->offset + segment->count;
    uint64_t column = segment->at[COLUMN] * grid->parts + (segment->index & (grid->parts - 1));

    if (offset >= end)
        return false;
    /* Narrow fields have many rows, so the usual step to the next one does not divide. */
    if (segment->in_one_run && column + segment->count == width &&
        segment->at[ROW] + 1 < grid->dims[ROW]) {
        segment->index += segment->count;
        segment->at[ROW]++;
        segment->at[COLUMN] = 0;
        segment->count = min_u64(width, end - offset);
    } else {
        uint64_t run = box_run_length(batch->shape, batch->box);

        segment->in_one_run = run == batch->count;
        segment->index = batch_index(batch, offset);
        grid_locate(grid, segment->index / grid->parts, segment->at);
        segment->count =
            min_u64(min_u64(width - segment->index % width, run - offset % run), end - offset);
    }
    segment->offset = offset;
    return true;
}
