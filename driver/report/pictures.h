/* A diagnosis's map and histogram: as JSON, and from that for terminals. svg.h draws them too. */
#ifndef DRIVER_REPORT_PICTURES_H
#define DRIVER_REPORT_PICTURES_H

#include <stdio.h>

#include "compare/diagnosis/diagnosis.h"
#include "driver/system/json.h"

enum {
    MAP_LEVELS = 5,      /* A cell is 0 if none of its values is wrong, and 4 if all are. */
    MIN_SHOWN_CELLS = 32 /* The table of values shows a smaller field better. */
};

extern const char *const map_level_names[MAP_LEVELS];

/* Sets "map" and "histogram", if there is something to show. */
void pictures_add(json_t *details, const struct diagnosis *diagnosis);

/* A map read back. */
struct map_cells {
    size_t rows, columns;
    uint8_t levels[MAP_SIDE][MAP_SIDE];
    char caption[PLACE_SIZE]; /* For example "512 rows of 512". */
};

/* Returns whether there is a map worth showing. */
bool map_read(const json_t *map, struct map_cells *cells);

void map_print(FILE *out, int indent, const json_t *map);

#endif
