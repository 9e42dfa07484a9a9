/* A copy of a golden with a fault in it, planted as its values are read. */
#ifndef COMPARE_TUNING_FAULTS_H
#define COMPARE_TUNING_FAULTS_H

#include "compare/model/source.h"
#include "compare/rule/judge.h"

enum fault {
    FAULT_ALL_ZEROS,
    FAULT_ZEROED_TAIL,
    FAULT_BAD_LANE,
    FAULT_NAN,
    FAULT_INFLATED,
    FAULT_SCALED,
    FAULT_SHIFTED,
    FAULT_FLIPPED_SIGN,
    FAULT_FLIPPED_BIT,
    FAULT_LOST_PRECISION,
    FAULT_COUNT,
    /* These two have the strength that the target gives. */
    FAULT_GROWTH = FAULT_COUNT, /* Of every value, as a share of it. */
    FAULT_NUDGE,                /* Of the typical value, towards 0 if there is room. */
    FAULT_NONE
};

struct fault_info {
    const char *name, *meaning;
    bool is_gross; /* No sound tolerance lets it pass. */
};

extern const struct fault_info faults[FAULT_COUNT];

/* What planting must know about a field. */
struct target {
    bool takes_faults;
    uint64_t typical_index;  /* Faults in one value go here. */
    uint64_t numbered_width; /* As row_numbers_find gives it. Row numbers take no faults. */
    struct precision printed;
    long double strength;
};

/* The caller may change `fault` and the targets between comparisons. */
struct faulty_source {
    struct source source;
    struct source *golden;
    const struct target *targets; /* One for each of the golden's fields. */
    enum fault fault;
};

/* Borrows both. Close the result with source_close, even if this fails. */
enum status faulty_source_open(struct source *golden, const struct target *targets,
                               struct faulty_source **faulty, struct error *error);

#endif
