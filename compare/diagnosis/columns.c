#include "compare/diagnosis/columns.h"

enum {
    MATRIX_WIDTH = 16, /* Chosen: text as wide as a common thread block is taken for a matrix. */
    ROWS_AT_ONCE = 32
};

bool pair_is_table(const struct pair *pair)
{
    const struct field *golden = pair->golden.field, *actual = pair->actual.field;
    const uint64_t *dims = pair->shape->dims;

    /* A format that names its axes knows what they are, and a zone counts across the columns. */
    return golden->type == DTYPE_DECIMAL && actual->type == DTYPE_DECIMAL && golden->flat &&
           !golden->axes && !pair->rule.zone_count && pair->shape->rank == 2 && dims[1] > 1 &&
           dims[1] < MATRIX_WIDTH && dims[0] >= 2 * dims[1];
}

static enum status read_column(struct source *source, const struct field *field, uint64_t first,
                               size_t count, void *values, struct cursor *cursor,
                               struct error *error)
{
    const struct column_source *own = (struct column_source *)source;
    struct decimal rows[ROWS_AT_ONCE * MATRIX_WIDTH];

    (void)field;
    for (size_t done = 0; done < count; done += ROWS_AT_ONCE) {
        size_t now = min_u64(count - done, ROWS_AT_ONCE);

        TRY(view_read_range(own->table, (first + done) * own->width, now * own->width, rows, cursor,
                            error));
        for (size_t row = 0; row < now; row++)
            ((struct decimal *)values)[done + row] = rows[row * own->width + own->column];
    }
    return STATUS_OK;
}

static struct view view_column(struct column_source *own, struct view table,
                               const struct shape *shape, uint64_t column)
{
    static const struct source_ops ops = {.read_range = read_column};

    *own = (struct column_source){
        {&ops, table.source->path}, *table.field, table, column, shape->dims[1]};
    own->field.records = NULL;
    shape_init(&own->field.shape, 1, shape->dims);
    return (struct view){&own->source, &own->field};
}

void column_pair_init(struct column_pair *own, const struct pair *table, uint64_t column)
{
    own->pair = *table;
    own->pair.golden = view_column(&own->golden, table->golden, table->shape, column);
    own->pair.actual = view_column(&own->actual, table->actual, table->shape, column);
    own->pair.shape = &own->golden.field.shape;
}
