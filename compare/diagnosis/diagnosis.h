/*
 * Says what kind of fault made a field's values wrong, and where they are. Call diagnose from an
 * observer, on a field that failed. It never changes a verdict.
 *
 * One more pass gathers clues (clues.h): the extent of the wrong values, and a sample of them. The
 * tests in patterns.h are then tried in the order of the table in diagnosis.c, and the first that
 * fits names the pattern. A new pattern is one such test and one row.
 */
#ifndef COMPARE_DIAGNOSIS_DIAGNOSIS_H
#define COMPARE_DIAGNOSIS_DIAGNOSIS_H

#include "compare/field_result.h"

enum {
    EVIDENCE_SIZE = 512,
    MAP_SIDE = 64,
    HISTOGRAM_DECADES = 12,
    WORST_VALUES = 5
};

/* The field as a picture: layers one below another, and a flat field folded into rows. */
struct error_map {
    uint64_t height, width;      /* In elements. */
    int row_shift, column_shift; /* A cell is two to these powers high and wide. */
    int rows, columns;           /* In cells. */
    bool folded;
    float share[MAP_SIDE][MAP_SIDE]; /* Of each cell's values that are wrong; 0 only if none is. */
};

/* Estimated from a sample in a large field. The outermost decades take all beyond them. */
struct error_histogram {
    bool absolute;    /* Errors count as they are, not as multiples of their limit, which is 0. */
    int first_decade; /* Decade `i` ends at ten to the power of `first_decade + i`. */
    uint64_t equal, decades[HISTOGRAM_DECADES], unmeasured;
};

struct diagnosis {
    const char *pattern; /* A constant, such as "lane". NULL if the field has no values at fault. */
    char evidence[EVIDENCE_SIZE];
    char lanes[PLACE_SIZE]; /* "lane 31", if the wrong values keep to some. Failures group by it. */
    char owner[PLACE_SIZE]; /* Of the worst value, if each thread has one element. */
    struct error_map map;   /* No rows if no single value is wrong. */
    struct error_histogram histogram;
    uint64_t worst[WORST_VALUES]; /* Indices: the worst of all, then the worst of the sample. */
    size_t worst_count;
};

/*
 * Reads a field that failed again, in bounded memory; one that passed costs nothing.
 * A field's own launch outranks `launch`, unless that is the user's word.
 */
enum status diagnose(const struct field_result *result, const struct launch *launch,
                     const struct engine *engine, struct diagnosis *diagnosis, struct error *error);

#endif
