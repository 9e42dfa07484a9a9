/* Tables in text often number their rows. Those numbers are large, right, and no result. */
#ifndef COMPARE_TUNING_ROW_NUMBERS_H
#define COMPARE_TUNING_ROW_NUMBERS_H

#include "compare/model/source.h"

/* `*width` gets the length of a row if the first column counts the rows, and 0 otherwise. */
enum status row_numbers_find(struct view view, uint64_t *width, struct error *error);

static inline bool is_row_number(uint64_t width, uint64_t index)
{
    return width && index % width == 0;
}

#endif
