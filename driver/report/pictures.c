#include "driver/report/pictures.h"

#include <inttypes.h>
#include <string.h>

enum {
    TERMINAL_LINES = 16
};

const char *const map_level_names[MAP_LEVELS] = {"none", "under 10%", "under half", "most", "all"};

bool map_read(const struct map_report *map, struct map_cells *cells)
{
    if (!map)
        return false;
    *cells = (struct map_cells){.rows = min_u64(map->cells.count, MAP_SIDE)};
    for (size_t row = 0; row < cells->rows; row++) {
        const char *line = map->cells.items[row];
        size_t length = min_u64(strspn(line, "01234"), MAP_SIDE);

        cells->columns = max_u64(cells->columns, length);
        for (size_t column = 0; column < length; column++)
            cells->levels[row][column] = (uint8_t)(line[column] - '0');
    }
    snprintf(cells->caption, PLACE_SIZE, "%s%" PRIu64 " row%s of %" PRIu64,
             map->folded ? "folded into " : "", map->height, PLURAL(map->height), map->width);
    return cells->rows * cells->columns >= MIN_SHOWN_CELLS;
}

/* Several rows in one character. Rounding up keeps a lone wrong value visible. */
static char merged_mark(const struct map_cells *cells, size_t first, size_t count, size_t column)
{
    size_t sum = 0;

    for (size_t row = first; row < first + count; row++)
        sum += cells->levels[row][column];
    if (sum == count * (MAP_LEVELS - 1))
        return '#';
    return ".+*%"[min_u64((sum + count - 1) / count, MAP_LEVELS - 2)];
}

void map_print(FILE *out, int indent, const struct map_report *map)
{
    struct map_cells cells;

    if (!map_read(map, &cells))
        return;
    fprintf(out, "%*swhere, %s (wrong: . none, + few, * many, %% most, # all):\n", indent, "",
            cells.caption);

    size_t step = (cells.rows + TERMINAL_LINES - 1) / TERMINAL_LINES;
    for (size_t row = 0; row < cells.rows; row += step) {
        fprintf(out, "%*s", indent + 2, "");
        for (size_t column = 0; column < cells.columns; column++)
            fputc(merged_mark(&cells, row, min_u64(step, cells.rows - row), column), out);
        fputc('\n', out);
    }
}
