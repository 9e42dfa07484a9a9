#include "readers/binary/public.h"

#include <math.h>

_Static_assert(SIMVERIFY_I8 - 1 == DTYPE_I8 && SIMVERIFY_E4M3FN - 1 == DTYPE_E4M3FN &&
                   SIMVERIFY_F64 - 1 == DTYPE_F64,
               "the public types follow the core's order");

enum status public_field(simverify_type type, int rank, const size_t *shape,
                         uint64_t dims[MAX_RANK], struct field *field, struct error *error)
{
    if (type < SIMVERIFY_I8 || type > SIMVERIFY_C128)
        return TROUBLE(error, "%d is no simverify_type", (int)type);
    if (rank < 0 || rank > SIMVERIFY_MAX_RANK)
        return TROUBLE(error, "expected a rank from 0 to %d, found %d", SIMVERIFY_MAX_RANK, rank);
    field->is_complex = type >= SIMVERIFY_C64;
    field->type = type == SIMVERIFY_C64    ? DTYPE_F32
                  : type == SIMVERIFY_C128 ? DTYPE_F64
                                           : (enum dtype)(type - 1);
    field->flat = rank == 1;
    for (int axis = 0; axis < rank; axis++)
        dims[axis] = shape[axis];
    dims[rank] = 2;
    if (!shape_init(&field->shape, rank + field->is_complex, dims) ||
        field->shape.count > INT64_MAX / dtypes[field->type].size)
        return BAD_DATA(error, "the shape is larger than any array");
    return STATUS_OK;
}

enum status public_check_rule(const struct rule *rule, struct error *error)
{
    const struct tolerance *tolerance = &rule->tolerance;
    const struct {
        const char *name;
        double value;
        bool is_count;
    } bounds[] = {
        {"abs", tolerance->abs},
        {"rel", tolerance->rel},
        {"peak", tolerance->peak},
        {"ulp", tolerance->ulp, true},
        {"digits", tolerance->digits, true},
        {"atol", tolerance->atol},
        {"rtol", tolerance->rtol},
        {"total", rule->whole[WHOLE_TOTAL].limit},
        {"mean", rule->whole[WHOLE_MEAN].limit},
        {"l2", rule->whole[WHOLE_L2].limit},
        {"outliers", rule->outliers.count, true},
        {"cap_abs", rule->outliers.cap.abs},
        {"cap_rel", rule->outliers.cap.rel},
    };

    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        double value = bounds[i].value;

        if (!isfinite(value) || signbit(value) ||
            (bounds[i].is_count && (value != floor(value) || value > 0x1p53)))
            return TROUBLE(error, "%s: expected a %s number that is not negative, found %g",
                           bounds[i].name, bounds[i].is_count ? "whole" : "finite", value);
    }
    if (rule->outliers.count > 0 && tolerance_is_exact(&rule->outliers.cap))
        return TROUBLE(error, "outliers need a hard cap: cap_abs or cap_rel");
    if (rule->outliers.count == 0 && !tolerance_is_exact(&rule->outliers.cap))
        return TROUBLE(error, "a cap applies to outliers, and none are allowed");
    return STATUS_OK;
}
