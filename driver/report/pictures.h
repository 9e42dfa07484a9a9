/* A diagnosis's map and histogram, for terminals and pages. Each writes nothing if given NULL. */
#ifndef DRIVER_REPORT_PICTURES_H
#define DRIVER_REPORT_PICTURES_H

#include <stdio.h>

#include "compare/diagnosis/diagnosis.h"
#include "driver/result/result.h"

enum {
    MAP_LEVELS = 5,      /* A cell is 0 if none of its values is wrong, and 4 if all are. */
    MIN_SHOWN_CELLS = 32 /* The table of values shows a smaller field better. */
};

extern const char *const map_level_names[MAP_LEVELS];

/* A map with its digits as numbers. */
struct map_cells {
    size_t rows, columns;
    uint8_t levels[MAP_SIDE][MAP_SIDE];
    char caption[PLACE_SIZE]; /* For example "512 rows of 512". */
};

/* Returns whether there is a map worth showing. */
bool map_read(const struct map_report *map, struct map_cells *cells);

void map_print(FILE *out, int indent, const struct map_report *map);

void svg_put_map(FILE *out, const struct map_report *map);
void svg_put_histogram(FILE *out, const struct histogram_report *histogram);

#endif
