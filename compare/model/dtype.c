#include "compare/model/dtype.h"

#include <float.h>
#include <strings.h>

#include "compare/model/decimal.h"

const struct dtype_info dtypes[DTYPE_COUNT] = {
    [DTYPE_I8] = {"i8", 1, 0, 0},
    [DTYPE_I16] = {"i16", 2, 0, 0},
    [DTYPE_I32] = {"i32", 4, 0, 0},
    [DTYPE_I64] = {"i64", 8, 0, 0},
    [DTYPE_U8] = {"u8", 1, 0, 0},
    [DTYPE_U16] = {"u16", 2, 0, 0},
    [DTYPE_U32] = {"u32", 4, 0, 0},
    [DTYPE_U64] = {"u64", 8, 0, 0},
    [DTYPE_E4M3FN] = {"e4m3fn", 1, 3, -6},
    [DTYPE_E5M2] = {"e5m2", 1, 2, -14},
    [DTYPE_F16] = {"f16", 2, 10, -14},
    [DTYPE_BF16] = {"bf16", 2, 7, -126},
    [DTYPE_F32] = {"f32", 4, 23, -126},
    [DTYPE_F64] = {"f64", 8, 52, -1022},
    [DTYPE_E4M3FNUZ] = {"e4m3fnuz", 1, 3, -7},
    [DTYPE_E5M2FNUZ] = {"e5m2fnuz", 1, 2, -15},
    [DTYPE_E8M0] = {"e8m0", 1, 0, -127},
    [DTYPE_LONG_DOUBLE] = {"long double", sizeof(long double), LDBL_MANT_DIG - 1, LDBL_MIN_EXP - 1},
    [DTYPE_DECIMAL] = {"text", sizeof(struct decimal), 52, -1022},
    [DTYPE_BYTES] = {"bytes", sizeof(struct bytes), 0, 0},
    [DTYPE_SEQUENCE] = {"sequence", sizeof(struct sequence), 0, 0},
};

bool dtype_find(const char *name, enum dtype *type, bool *is_complex)
{
    bool is_c64 = strcasecmp(name, "c64") == 0;

    *is_complex = is_c64 || strcasecmp(name, "c128") == 0;
    if (*is_complex) {
        *type = is_c64 ? DTYPE_F32 : DTYPE_F64;
        return true;
    }
    for (*type = 0; *type < DTYPE_LONG_DOUBLE; ++*type)
        if (strcasecmp(name, dtypes[*type].name) == 0)
            return true;
    return false;
}
