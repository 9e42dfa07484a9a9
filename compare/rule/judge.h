/* The rule for one value. This scalar code is the specification for the vector loops. */
#ifndef COMPARE_RULE_JUDGE_H
#define COMPARE_RULE_JUDGE_H

#include "compare/model/decimal.h"
#include "compare/model/dtype.h"
#include "compare/rule/rule.h"

/* The measures of error whose largest is kept. */
enum measure {
    MEASURE_ABS,
    MEASURE_REL, /* Zero where the golden is zero. */
    MEASURE_ULP,
    MEASURE_SHARE, /* The share of the tolerance that is used. */
    MEASURE_COUNT,
};

/* Bounds from its reciprocal up to this leave float32 arithmetic room to multiply. */
#define SINGLE_RANGE 1e30

/* What a tolerance needs to know about its whole field. */
struct field_scale {
    long double peak;
    struct precision printed;
};

/* The bounds as vector loops use them. `ulp` is folded into the floor for integers. */
struct limits {
    double per_floor, per_rel, per_ulp; /* Reciprocals: infinite for a bound of 0. */
    double atol, rtol;
    bool has_sum;      /* Either of those two is given. */
    double sure_below; /* A rounded gap below this is within the floor. */
    uint64_t ulp;
    enum dtype grid; /* The type in which ULPs are counted. */
    struct strictness strict;
};

struct judge {
    enum dtype golden_type, actual_type;
    struct tolerance tolerance;
    struct field_scale scale;
    long double floor; /* The largest bound that does not depend on the value. */
    bool can_screen;   /* The code under simd/ knows each of the bounds in use. */
    bool has_simd;     /* The types and the bounds are ones that vector loops handle. */
    bool single;       /* Errors are ranked in float32, not in double. */
    struct limits limits;
};

struct value_result {
    bool wrong;
    bool measured; /* Both are finite numbers, so the members below mean something. */
    long double errors[MEASURE_COUNT];
    /*
     * Order the errors. They are rounded exactly as a vector loop rounds them, so that every
     * instruction set finds the same largest one.
     */
    uint64_t keys[MEASURE_COUNT];
};

/* The types are both numbers, or both DTYPE_BYTES. */
void judge_init(struct judge *judge, enum dtype golden_type, enum dtype actual_type,
                const struct tolerance *tolerance, struct strictness strict,
                const struct field_scale *scale);

void judge_value(const struct judge *judge, const void *golden, const void *actual,
                 struct value_result *result);

/* The largest gap that passes at this golden number; near enough if `ulp` decides it. */
long double judge_limit(const struct judge *judge, const void *golden);

/* The largest float32, or else double, that is at most `bound`, which is not negative. */
double round_down(bool single, long double bound);

/* A product, rounded as the vector loops round it. */
double judge_product(const struct judge *judge, double left, double right);

/* The key of an error that is not negative. */
uint64_t judge_key(double error);

/* The key of a share. Rounding must not rank a value that passes above one that fails. */
uint64_t judge_share_key(double share, bool wrong);

bool bytes_equal(const struct bytes *golden, const struct bytes *actual);

#endif
