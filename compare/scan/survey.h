/* Facts about one field on its own. */
#ifndef COMPARE_SCAN_SURVEY_H
#define COMPARE_SCAN_SURVEY_H

#include "compare/rule/judge.h"
#include "compare/scan/scan.h"

/* Counts of numbers; a sequence adds each of its items. */
struct census {
    uint64_t finite, nan, infinite, zero;
    long double min, max; /* Of the finite ones, if any. */
};

/* Fills `scales[i]` for each view that has a field, and leaves the others alone. */
enum status survey_scales(const struct view *views, size_t count, const struct engine *engine,
                          struct field_scale *scales, struct error *error);
enum status survey_census(struct view view, const struct engine *engine, struct census *census,
                          struct error *error);

/* Reads every value only to see that it can be read. */
enum status survey_readable(struct view view, const struct engine *engine, struct error *error);
enum status survey_all_readable(const struct view *views, size_t count, const struct engine *engine,
                                struct error *error);

#endif
