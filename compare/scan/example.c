#include "compare/scan/example.h"

#include <math.h>

union any_value {
    long double number;
    struct decimal decimal;
    struct bytes bytes;
    struct sequence sequence;
};

static size_t common_prefix(const struct bytes *golden, const struct bytes *actual)
{
    const char *expected = golden->data, *found = actual->data;
    size_t at = 0;

    while (at < golden->size && at < actual->size && expected[at] == found[at])
        at++;
    return at;
}

static void spell(const struct pair *pair, const union any_value *golden,
                  const union any_value *actual, struct example *example)
{
    const struct field *expected = pair->golden.field, *found = pair->actual.field;
    struct judge judge;
    size_t from;

    pair_judge_at(pair, example->index, &judge);
    pair_judge_value(pair, &judge, golden, actual, &example->result, &from);
    if (expected->type == DTYPE_BYTES)
        from = common_prefix(&golden->bytes, &actual->bytes);
    value_format(expected->type, expected->item_type, golden, from, example->golden);
    value_format(found->type, found->item_type, actual, from, example->actual);
    example->limit = example->result.measured && dtype_is_number(expected->type)
                         ? judge_limit(&judge, golden)
                         : NAN;
    view_locate(pair->actual, pair->shape, example->index, example->place);
}

enum status example_read(const struct pair *pair, uint64_t index, struct example *example,
                         struct error *error)
{
    struct cursor cursors[2] = {{0}, {0}};
    union any_value golden, actual;
    enum status status = view_read_range(pair->golden, index, 1, &golden, &cursors[0], error);

    example->index = index;
    if (status == STATUS_OK)
        status = view_read_range(pair->actual, index, 1, &actual, &cursors[1], error);
    if (status == STATUS_OK)
        spell(pair, &golden, &actual, example);
    cursor_release(&cursors[0]);
    cursor_release(&cursors[1]);
    return status;
}

void example_append(const struct example *example, char *text, size_t size)
{
    append(text, size, "%s%sgolden %s, output %s", example->place, example->place[0] ? ": " : "",
           example->golden, example->actual);
    if (!isnan(example->limit))
        append(text, size, ", error %.6Lg, limit %.6Lg", example->result.errors[MEASURE_ABS],
               example->limit);
}
