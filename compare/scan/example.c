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

/* Both sides hold the whole number of which value `example->index` may be one part. */
static void spell(const struct pair *pair, const void *golden_parts, const void *actual_parts,
                  struct example *example)
{
    const struct field *expected = pair->golden.field, *found = pair->actual.field;
    size_t part = example->index % pair_parts(pair), from;
    const void *golden = dtype_at(expected->type, golden_parts, part);
    const void *actual = dtype_at(found->type, actual_parts, part);
    struct modulus modulus;
    struct judge judge;

    pair_judge_at(pair, example->index, &judge);

    bool by_modulus = pair_by_modulus(pair, &judge, &modulus);
    if (by_modulus)
        judge = modulus.parts;
    pair_judge_value(pair, &judge, golden, actual, &example->result, &from);
    if (expected->type == DTYPE_BYTES)
        from = common_prefix(golden, actual);
    value_format(expected->type, expected->item_type, golden, from, example->golden);
    value_format(found->type, found->item_type, actual, from, example->actual);
    example->limit = example->result.measured && dtype_is_number(expected->type)
                         ? judge_limit(&judge, golden)
                         : NAN;
    if (by_modulus && example->result.measured) {
        struct modulus_error error = modulus_measure(&modulus, golden_parts, actual_parts);

        example->by_modulus =
            error.gap <= error.limit * example->result.errors[MEASURE_SHARE] || example->limit == 0;
        modulus_judge(&modulus, golden_parts, actual_parts, part, &example->result);
        if (example->by_modulus) {
            example->result.errors[MEASURE_ABS] = error.gap;
            example->limit = error.limit;
        }
    }
    view_locate(pair->actual, pair->shape, example->index, example->place);
}

static enum status read_again(const struct pair *pair, struct example *example, struct error *error)
{
    struct cursor cursors[2] = {{0}, {0}};
    union any_value golden[2], actual[2];
    size_t parts = pair_parts(pair);
    uint64_t first = example->index - example->index % parts;
    enum status status = view_read_range(pair->golden, first, parts, golden, &cursors[0], error);

    if (status == STATUS_OK)
        status = view_read_range(pair->actual, first, parts, actual, &cursors[1], error);
    if (status == STATUS_OK)
        spell(pair, golden, actual, example);
    cursor_release(&cursors[0]);
    cursor_release(&cursors[1]);
    return status;
}

enum status example_read(const struct pair *pair, const struct tally *tally, uint64_t index,
                         struct example *example, struct error *error)
{
    example->index = index;
    example->by_modulus = false;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct record *record = &tally->largest[measure];

        if (record->has_values && record->index == index) {
            spell(pair, &record->golden, &record->actual, example);
            return STATUS_OK;
        }
    }
    return read_again(pair, example, error);
}

void example_append(const struct example *example, char *text, size_t size)
{
    append(text, size, "%s%sgolden %s, output %s", example->place, example->place[0] ? ": " : "",
           example->golden, example->actual);
    if (!isnan(example->limit))
        append(text, size, ", error %.6Lg, limit %.6Lg%s", example->result.errors[MEASURE_ABS],
               example->limit, example->by_modulus ? " (by modulus)" : "");
}
