#include "compare/tuning/faults.h"

#include <math.h>
#include <string.h>

#include "compare/diagnosis/grid.h"
#include "compare/model/value.h"
#include "compare/tuning/row_numbers.h"

const struct fault_info faults[FAULT_COUNT] = {
    [FAULT_ALL_ZEROS] = {"all-zeros", "every value is 0", true},
    [FAULT_ZEROED_TAIL] = {"zeroed-tail", "the last quarter is 0", true},
    [FAULT_BAD_LANE] = {"bad-lane", "lane 31 of each warp is 0", true},
    [FAULT_NAN] = {"nan", "one value is NaN", true},
    [FAULT_INFLATED] = {"inflated", "every value is 40% too large", true},
    [FAULT_SCALED] = {"scaled", "every value is 1% too large"},
    [FAULT_SHIFTED] = {"shifted", "every value is one place late"},
    [FAULT_FLIPPED_SIGN] = {"flipped-sign", "one value has the wrong sign"},
    [FAULT_FLIPPED_BIT] = {"flipped-bit", "one value's top mantissa bit is flipped"},
    [FAULT_LOST_PRECISION] = {"lost-precision", "every value keeps only 10 mantissa bits, or half"},
};

static long double flip_top_bit(long double number)
{
    long double half = copysignl(ldexpl(1, ilogbl(number) - 1), number);

    return number / half >= 3 ? number - half : number + half;
}

static long double lose_precision(enum dtype type, long double number)
{
    int bits = dtypes[type].fraction_bits, half = dtypes[DTYPE_F16].fraction_bits;
    long double step = ldexpl(1, ilogbl(number) - (bits > half ? half : bits / 2));

    return truncl(number / step) * step;
}

static bool touches(enum fault fault, const struct field *field, const struct target *target,
                    uint64_t index)
{
    uint64_t element =
        target->numbered_width ? index / target->numbered_width : index >> field->is_complex;

    if (is_row_number(target->numbered_width, index))
        return false;
    switch (fault) {
    case FAULT_ZEROED_TAIL:
        return index >= field->shape.count - (field->shape.count + 3) / 4;
    case FAULT_BAD_LANE:
        return element % WARP == WARP - 1;
    case FAULT_NAN:
        return index == target->typical_index && !dtype_is_integer(field->type);
    case FAULT_FLIPPED_SIGN:
        return index == target->typical_index &&
               dtype_is_integer(field->type) == dtype_is_signed_integer(field->type);
    case FAULT_FLIPPED_BIT:
    case FAULT_NUDGE:
        return index == target->typical_index;
    case FAULT_LOST_PRECISION:
        return !dtype_is_integer(field->type);
    default:
        return true;
    }
}

static long double with_fault(enum fault fault, enum dtype type, long double strength,
                              long double number)
{
    switch (fault) {
    case FAULT_NAN:
        return NAN;
    case FAULT_INFLATED:
        return 1.4L * number;
    case FAULT_SCALED:
        return 1.01L * number;
    case FAULT_GROWTH:
        return number + strength * number;
    case FAULT_NUDGE: /* Towards zero, where the type has room. */
        return number > strength ? number - strength : number + strength;
    case FAULT_FLIPPED_SIGN:
        return -number;
    case FAULT_FLIPPED_BIT:
        return number == 0 ? 0 : flip_top_bit(number);
    case FAULT_LOST_PRECISION:
        return number == 0 ? 0 : lose_precision(type, number);
    default:
        return 0;
    }
}

/* As the program that wrote the golden would have printed it. */
static struct decimal print_like(const struct precision *printed, const struct decimal *golden,
                                 long double number)
{
    struct decimal result = {.value = (double)number, .has_exponent = golden->has_exponent};

    if (!isfinite(result.value) || printed->last_place == NO_PRECISION.last_place)
        return result;

    int place = printed->last_place;
    if (number != 0) {
        int digits = printed->significant > 0 ? printed->significant : 1;

        place = (int)fmax(place, floor(log10(fabs(result.value))) - digits + 1);
    }

    long double unit = powl(10, place);
    result.exponent = (int16_t)place;
    store_number(DTYPE_U64, fabsl(number) / unit, &result.digits);
    result.value = (double)copysignl((long double)result.digits * unit, number);
    for (uint64_t rest = result.digits; rest; rest /= 10)
        result.significant++;
    return result;
}

/* `values` are `count` consecutive ones from index `first` on. */
static void plant(const struct faulty_source *faulty, const struct field *field, uint64_t first,
                  size_t count, char *values)
{
    const struct target *target = &faulty->targets[field - faulty->source.fields];
    size_t size = dtypes[field->type].size;

    if (!target->takes_faults || faulty->fault == FAULT_NONE)
        return;
    if (faulty->fault == FAULT_SHIFTED) { /* Each run's first value stays: a weaker fault. */
        size_t step = max_u64(1, target->numbered_width);

        for (size_t i = count; i-- > step;)
            if (!is_row_number(target->numbered_width, first + i))
                memcpy(values + i * size, values + (i - step) * size, size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        void *value = values + i * size;

        if (!touches(faulty->fault, field, target, first + i))
            continue;

        long double number = load_number(field->type, value);
        if (!isfinite(number) || field_is_fill(field, number))
            continue;

        long double planted = with_fault(faulty->fault, field->type, target->strength, number);
        if (planted == number)
            continue;
        if (field->type == DTYPE_DECIMAL)
            *(struct decimal *)value = print_like(&target->printed, value, planted);
        else
            store_number(field->type, planted, value);
    }
}

static struct view original(const struct faulty_source *faulty, const struct field *field)
{
    return (struct view){faulty->golden, &faulty->golden->fields[field - faulty->source.fields]};
}

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    const struct faulty_source *faulty = (struct faulty_source *)source;

    TRY(view_read_range(original(faulty, field), first, count, values, cursor, error));
    if (count)
        plant(faulty, field, first, count, values);
    return STATUS_OK;
}

static void plant_box(const struct faulty_source *faulty, const struct field *field,
                      const struct box *box, char *values)
{
    uint64_t count = box_count(&field->shape, box), run = box_run_length(&field->shape, box);

    for (uint64_t done = 0; done < count; done += run)
        plant(faulty, field, box_index(&field->shape, box, done), run,
              values + done * dtypes[field->type].size);
}

static enum status read_box(struct source *source, const struct field *field, const struct box *box,
                            void *values, struct cursor *cursor, struct error *error)
{
    const struct faulty_source *faulty = (struct faulty_source *)source;

    TRY(view_read_box(original(faulty, field), &field->shape, box, values, cursor, error));
    plant_box(faulty, field, box, values);
    return STATUS_OK;
}

static enum status read_records(struct source *source, const struct field_buffer *members,
                                size_t count, const struct box *records, struct cursor *cursor,
                                struct error *error)
{
    const struct faulty_source *faulty = (struct faulty_source *)source;
    struct field_buffer *originals = arena_alloc(&cursor->contents, count * sizeof *originals);
    struct box box = *records;

    if (!originals)
        return NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        originals[i] =
            (struct field_buffer){original(faulty, members[i].field).field, members[i].values};
    TRY(faulty->golden->ops->read_records(faulty->golden, originals, count, records, cursor,
                                          error));
    for (size_t i = 0; i < count; i++) {
        box_add_axes(&box, members[i].field->records->rank, &members[i].field->shape);
        plant_box(faulty, members[i].field, &box, members[i].values);
    }
    return STATUS_OK;
}

enum status faulty_source_open(struct source *golden, const struct target *targets,
                               struct faulty_source **faulty, struct error *error)
{
    static const struct source_ops ops = {
        .read_range = read_range, .read_box = read_box, .read_records = read_records};
    struct faulty_source *made = *faulty = source_new(sizeof *made, &ops, golden->path);

    if (!made)
        return NO_MEMORY(error);
    made->source.reader = golden->reader;
    made->golden = golden;
    made->targets = targets;
    made->fault = FAULT_NONE;
    for (size_t i = 0; i < golden->field_count; i++)
        TRY(source_add_field(&made->source, &golden->fields[i], error));
    return STATUS_OK;
}
