#include "compare/diagnosis/grid.h"

/* Whether the threads reach the last of `length` elements, with at most one block to spare. */
static bool covers(double threads, uint64_t block, uint64_t length)
{
    return threads >= (double)length && threads <= (double)length + (double)block;
}

/* A tile with a halo, a reduction or a loop in each thread all show as another number of threads.
 */
static void apply_launch(struct grid *grid, const struct launch *launch)
{
    double threads[AXES], total = 1;
    bool fits = true;

    for (int axis = 0; axis < AXES; axis++) {
        grid->block[axis] = max_u64(launch->block[COLUMN - axis], 1);
        threads[axis] = (double)grid->block[axis] * (double)launch->grid[COLUMN - axis];
        total *= threads[axis];
    }
    if (grid->rank == 1 && total == (double)grid->count && total > threads[COLUMN]) {
        for (int axis = 0; axis < AXES; axis++)
            grid->dims[axis] = (uint64_t)threads[axis];
        grid->rank = grid->dims[LAYER] > 1 ? 3 : 2;
        grid->has_launch_shape = true;
    }
    for (int axis = 0; axis < AXES; axis++)
        fits &= covers(threads[axis], grid->block[axis], grid->dims[axis]);
    grid->is_linear = total > 0 ? total == threads[COLUMN] : launch->block[1] == 0;
    if (grid->is_linear)
        fits = covers(total, grid->block[COLUMN], grid->count);
    if (fits || total == 0)
        grid->block_size = grid->block[LAYER] * grid->block[ROW] * grid->block[COLUMN];
    grid->shares_elements = !fits && total >= 2 * (double)grid->count;
}

struct grid grid_of(const struct pair *pair, const struct launch *launch)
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
    grid.warp = launch->warp;
    if (launch->block[0])
        apply_launch(&grid, launch);
    return grid;
}

void grid_locate(const struct grid *grid, uint64_t element, uint64_t at[AXES])
{
    uint64_t row = element / grid->dims[COLUMN];

    at[LAYER] = row / grid->dims[ROW];
    at[ROW] = row % grid->dims[ROW];
    at[COLUMN] = element % grid->dims[COLUMN];
}

struct owner grid_owner(const struct grid *grid, uint64_t element)
{
    struct owner owner = {.rank = 1};
    uint64_t at[AXES] = {0, 0, element};
    const uint64_t line[AXES] = {1, 1, grid->block_size}, *size = line;

    if (grid->rank > 1 && !grid->is_linear) {
        owner.rank = grid->rank;
        size = grid->block;
        grid_locate(grid, element, at);
    }
    for (int axis = 0; axis < AXES; axis++) {
        owner.block[axis] = at[axis] / size[axis];
        owner.thread[axis] = at[axis] % size[axis];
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
