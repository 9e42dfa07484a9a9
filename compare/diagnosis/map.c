#include "compare/diagnosis/map.h"

static int shift_to_fit(uint64_t length, int *cells)
{
    int shift = 0;

    while ((length - 1) >> shift >= MAP_SIDE)
        shift++;
    *cells = (int)((length - 1) >> shift) + 1;
    return shift;
}

void map_plan(const struct grid *grid, struct error_map *map)
{
    map->folded = grid->rank == 1;
    map->width = grid->dims[COLUMN];
    if (map->folded) { /* By a power of two, so that lanes line up. */
        map->width = MAP_SIDE;
        while (grid->count / map->width > map->width)
            map->width *= 2;
    }
    map->height = (grid->count + map->width - 1) / map->width;
    map->row_shift = shift_to_fit(map->height, &map->rows);
    map->column_shift = shift_to_fit(min_u64(map->width, grid->count), &map->columns);
}

void map_count(const struct error_map *map, const struct grid *grid, const struct segment *segment,
               const uint8_t *marks, struct map_counts *counts)
{
    int part_bits = (int)grid->parts - 1, shift = map->column_shift + part_bits;
    uint64_t row = segment->at[LAYER] * grid->dims[ROW] + segment->at[ROW];
    uint64_t start = (segment->at[COLUMN] << part_bits) + (segment->index & (grid->parts - 1));

    for (size_t done = 0, count; done < segment->count; done += count) {
        uint64_t column = start + done;

        count = min_u64((((column >> shift) + 1) << shift) - column, segment->count - done);
        if (map->folded) {
            row = column >> (__builtin_ctzll(map->width) + part_bits);
            column &= (map->width << part_bits) - 1;
        }
        counts->cells[row >> map->row_shift][column >> shift] += count_marks(marks + done, count);
    }
}

void map_merge(struct map_counts *into, const struct map_counts *from)
{
    for (int row = 0; row < MAP_SIDE; row++)
        for (int column = 0; column < MAP_SIDE; column++)
            into->cells[row][column] += from->cells[row][column];
}

/* How much of cell number `cell` lies within `length`. */
static uint64_t cell_length(uint64_t length, int cell, int shift)
{
    uint64_t start = (uint64_t)cell << shift;

    return start < length ? min_u64(length - start, UINT64_C(1) << shift) : 0;
}

void map_finish(const struct grid *grid, const struct map_counts *counts, struct error_map *map)
{
    uint64_t last_width = grid->count - (map->height - 1) * map->width;

    for (int row = 0; row < map->rows; row++) {
        for (int column = 0; column < map->columns; column++) {
            uint64_t width = cell_length(map->width, column, map->column_shift);
            uint64_t size = cell_length(map->height, row, map->row_shift) * width;

            if (row == map->rows - 1)
                size -= width - cell_length(last_width, column, map->column_shift);
            map->share[row][column] =
                (float)counts->cells[row][column] / (float)max_u64(size * grid->parts, 1);
        }
    }
}
