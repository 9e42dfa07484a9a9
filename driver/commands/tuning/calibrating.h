/*
 * The driver's side of compare/tuning/: this header calibrates every field of several runs and
 * prints the proposal, and auditing.h audits a suite's goldens.
 */
#ifndef DRIVER_COMMANDS_TUNING_CALIBRATING_H
#define DRIVER_COMMANDS_TUNING_CALIBRATING_H

#include "driver/options/request.h"
#include "driver/result/result.h"

struct calibrating {
    struct request request; /* How to read the runs, and which fields. */
    struct strings runs;
    double margin;
    struct engine engine;
};

struct proposed_bounds {
    bool has_abs;
    double abs, rel, whole[WHOLE_COUNT];
};

struct calibrated_field {
    const char *name, *problem;
    double max_abs_error, max_rel_error;
    bool has_bounds;
    struct proposed_bounds bounds;
    struct strings fails_when_left_out;
};

struct calibration_report {
    struct judgement judgement;
    uint64_t runs;
    double margin;
    LIST_OF(struct calibrated_field) fields;
    struct strings any_order; /* What captures fill in an order of chance. */
    bool is_calibrated, identical;
};

extern const struct schema calibration_schema;

void calibrating_run(const struct calibrating *calibrating, struct calibration_report *report);

/*
 * captures.c. Aligning lists a capture's fields anew, so all are aligned before any is looked at.
 * Both pass over sources of other formats.
 */
enum status captures_align(struct source *const *sources, size_t count, struct error *error);
struct strings captures_find_reordered(struct source *const *sources, size_t count,
                                       const struct calibrating *calibrating);

/* As lines for a manifest, in which all that is not a key is a comment: proposal.c. */
void proposal_print(FILE *out, const struct calibration_report *report);

#endif
