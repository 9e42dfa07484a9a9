#include "driver/report/pictures.h"

#include <inttypes.h>
#include <string.h>

enum {
    TERMINAL_LINES = 16
};

const char *const map_level_names[MAP_LEVELS] = {"none", "under 10%", "under half", "most", "all"};

static int level_of(float share)
{
    return (share > 0) + (share >= 0.1F) + (share >= 0.5F) + (share >= 1);
}

static json_t *map_json(const struct error_map *map)
{
    json_t *json = json_object();

    set_count(json, "height", map->height);
    set_count(json, "width", map->width);
    json_object_set_new(json, "folded", json_boolean(map->folded));
    for (int row = 0; row < map->rows; row++) {
        char line[MAP_SIDE + 1] = "";

        for (int column = 0; column < map->columns; column++)
            line[column] = (char)('0' + level_of(map->share[row][column]));
        json_array_append_new(list_at(json, "cells"), json_string(line));
    }
    return json;
}

void pictures_add(json_t *details, const struct diagnosis *diagnosis)
{
    const struct error_histogram *histogram = &diagnosis->histogram;
    json_t *json = json_object();
    uint64_t total = histogram->equal + histogram->unmeasured;

    if (diagnosis->map.rows)
        json_object_set_new(details, "map", map_json(&diagnosis->map));
    json_object_set_new(json, "absolute", json_boolean(histogram->absolute));
    json_object_set_new(json, "first_decade", json_integer(histogram->first_decade));
    set_count(json, "equal", histogram->equal);
    for (int i = 0; i < HISTOGRAM_DECADES; i++) {
        json_array_append_new(list_at(json, "decades"),
                              json_integer((json_int_t)histogram->decades[i]));
        total += histogram->decades[i];
    }
    set_count(json, "unmeasured", histogram->unmeasured);
    if (total)
        json_object_set(details, "histogram", json);
    json_decref(json);
}

bool map_read(const json_t *map, struct map_cells *cells)
{
    const json_t *lines = json_object_get(map, "cells");
    uint64_t height = get_count(map, "height");

    *cells = (struct map_cells){.rows = min_u64(json_array_size(lines), MAP_SIDE)};
    for (size_t row = 0; row < cells->rows; row++) {
        const char *line = json_string_value(json_array_get(lines, row));
        size_t length = line ? min_u64(strspn(line, "01234"), MAP_SIDE) : 0;

        cells->columns = max_u64(cells->columns, length);
        for (size_t column = 0; column < length; column++)
            cells->levels[row][column] = (uint8_t)(line[column] - '0');
    }
    snprintf(cells->caption, PLACE_SIZE, "%s%" PRIu64 " row%s of %" PRIu64,
             get_flag(map, "folded") ? "folded into " : "", height, PLURAL(height),
             get_count(map, "width"));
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

void map_print(FILE *out, int indent, const json_t *map)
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
