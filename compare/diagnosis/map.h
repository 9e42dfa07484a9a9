/* Counts every wrong value into the cells of a small picture. */
#ifndef COMPARE_DIAGNOSIS_MAP_H
#define COMPARE_DIAGNOSIS_MAP_H

#include "compare/diagnosis/diagnosis.h"
#include "compare/diagnosis/grid.h"

struct map_counts {
    uint64_t cells[MAP_SIDE][MAP_SIDE];
};

/* Sets all but the shares. */
void map_plan(const struct grid *grid, struct error_map *map);

/* `marks` has a byte for each of the segment's values: not 0 if it is wrong. */
void map_count(const struct error_map *map, const struct grid *grid, const struct segment *segment,
               const uint8_t *marks, struct map_counts *counts);

void map_merge(struct map_counts *into, const struct map_counts *from);
void map_finish(const struct grid *grid, const struct map_counts *counts, struct error_map *map);

static inline unsigned count_marks(const uint8_t *marks, size_t count)
{
    unsigned marked = 0;

    if (count == 1) /* Each cell of a narrow field. */
        return marks[0] != 0;
#ifndef __clang__ /* Clang vectorises this unasked, and when asked warns where it cannot. */
#pragma omp simd reduction(+ : marked)
#endif
    for (size_t i = 0; i < count; i++)
        marked += marks[i] != 0;
    return marked;
}

#endif
