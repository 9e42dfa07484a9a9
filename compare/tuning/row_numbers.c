#include "compare/tuning/row_numbers.h"

#include "compare/model/decimal.h"

enum {
    ROWS_EXAMINED = 32
};

enum status row_numbers_find(struct view view, uint64_t *width, struct error *error)
{
    const struct shape *shape = &view.field->shape;
    struct cursor cursor = {0};
    struct decimal first = {0}, number = {0};
    enum status status = STATUS_OK;

    *width = view.field->type == DTYPE_DECIMAL && shape->rank == 2 && shape->dims[0] > 1 &&
                     shape->dims[1] > 1
                 ? shape->dims[1]
                 : 0;
    for (uint64_t row = 0; *width && row < min_u64(shape->dims[0], ROWS_EXAMINED); row++) {
        status = view_read_range(view, row * *width, 1, &number, &cursor, error);
        first = row ? first : number;
        if (status != STATUS_OK || number.exponent || number.value != first.value + (double)row)
            *width = 0;
    }
    cursor_release(&cursor);
    return status;
}
