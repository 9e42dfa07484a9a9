/*
 * What one more pass learns about a failed field: exactly how far its wrong values reach, and a
 * sample of them. Positions alone choose the sample, so threads and storage do not change it.
 */
#ifndef COMPARE_DIAGNOSIS_CLUES_H
#define COMPARE_DIAGNOSIS_CLUES_H

#include "compare/diagnosis/diagnosis.h"
#include "compare/diagnosis/grid.h"

struct sample {
    long double golden, actual; /* 0 unless the field holds numbers. */
    double limit;
    double golden_unit, actual_unit; /* Of the last printed digit; 0 unless it is text. */
    uint64_t bits;                   /* The output's, in the native type. */
    uint64_t index, at[AXES];
    bool wrong;
};

/* By rising index. One position in each `stride` is looked at. */
struct samples {
    struct sample *items;
    size_t count;
    uint64_t stride;
};

/* NaN is left out. */
struct value_census {
    size_t distinct, commonest_count;
    long double commonest;
};

struct clues {
    const struct pair *pair;
    const struct engine *engine;
    struct launch launch;
    struct grid grid;
    enum dtype native; /* The binary type in which the kernel most likely had its results. */
    uint64_t mismatches;
    double wrong_elements;
    struct extent range, box[AXES]; /* Around the wrong elements. */
    struct samples wrong, any;
    struct value_census wrong_goldens, wrong_outputs; /* Of the sample. */
    /*
     * A zeroed or doubled value is still right where the golden is 0. If the golden has a common
     * value that is never wrong, only the share of the field that holds another is `exposed`.
     */
    long double hiding;
    double exposed;

    /* After a read fails, no other is tried. */
    struct cursor golden_cursor, actual_cursor;
    enum status status;
    struct error *error;
};

/* Fill in `pair`, `engine`, `launch`, `mismatches` and `error` first. */
enum status clues_gather(struct clues *clues, struct error_map *map);
void clues_release(struct clues *clues);

/* Fills in the histogram and, after the one that is there, the worst values. For numbers only. */
void sizes_describe(struct clues *clues, struct diagnosis *diagnosis);

/* Reads both sides at one index. Returns false if that fails. */
bool clues_read(struct clues *clues, uint64_t index, struct sample *sample);

/* Reads the golden only: the result has its value and limit. */
bool clues_read_golden(struct clues *clues, uint64_t index, struct sample *sample);

/* Reads a run of the golden's numbers. */
bool clues_read_goldens(struct clues *clues, uint64_t first, size_t count, double *numbers);

#endif
