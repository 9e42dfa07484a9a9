#include "readers/binary/public.h"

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
