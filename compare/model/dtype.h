/* The types in which values reach the core, always in this machine's byte order. */
#ifndef COMPARE_MODEL_DTYPE_H
#define COMPARE_MODEL_DTYPE_H

#include <stdbool.h>
#include <stddef.h>

enum dtype {
    DTYPE_I8,
    DTYPE_I16,
    DTYPE_I32,
    DTYPE_I64,
    DTYPE_U8,
    DTYPE_U16,
    DTYPE_U32,
    DTYPE_U64,
    DTYPE_E4M3FN,
    DTYPE_E5M2,
    DTYPE_F16,
    DTYPE_BF16,
    DTYPE_F32,
    DTYPE_F64,
    DTYPE_E4M3FNUZ, /* These two have no infinity, and their only NaN is in the place of -0. */
    DTYPE_E5M2FNUZ,
    DTYPE_E8M0, /* A power of two, or NaN: the scale in the microscaling formats. */
    DTYPE_LONG_DOUBLE,
    DTYPE_DECIMAL,  /* struct decimal: a number as it was printed. */
    DTYPE_BYTES,    /* struct bytes: anything that must match exactly. */
    DTYPE_SEQUENCE, /* struct sequence: one value made of any number of items. */
    DTYPE_COUNT,
};

/* The common binary types come first. They have vector loops, and names in the C interface. */
#define DTYPE_BINARY_COUNT DTYPE_E4M3FNUZ

struct bytes {
    const void *data;
    size_t size;
};

struct sequence {
    const void *items; /* Of the field's item type. */
    size_t count;
    struct bytes outline; /* Must match exactly: the inner lengths of nested sequences. */
};

struct dtype_info {
    const char *name;
    size_t size;
    int fraction_bits; /* Floats and decimals: stored mantissa bits. */
    int min_exponent;  /* Floats and decimals: the smallest normal is 2 to this power. */
};

extern const struct dtype_info dtypes[DTYPE_COUNT];

static inline bool dtype_is_integer(enum dtype type)
{
    return type <= DTYPE_U64;
}

static inline bool dtype_is_signed_integer(enum dtype type)
{
    return type <= DTYPE_I64;
}

static inline bool dtype_is_float(enum dtype type)
{
    return type >= DTYPE_E4M3FN && type <= DTYPE_LONG_DOUBLE;
}

static inline bool dtype_is_number(enum dtype type)
{
    return type <= DTYPE_DECIMAL;
}

static inline const void *dtype_at(enum dtype type, const void *values, size_t index)
{
    return (const char *)values + index * dtypes[type].size;
}

/* Finds a binary type by name, in any letter case. "c64" and "c128" give the type of a part. */
bool dtype_find(const char *name, enum dtype *type, bool *is_complex);

#endif
