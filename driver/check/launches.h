/* What a check of two captures adds to its report: which launches are wrong, and the first. */
#ifndef DRIVER_CHECK_LAUNCHES_H
#define DRIVER_CHECK_LAUNCHES_H

#include "compare/field_result.h"
#include "driver/options/request.h"
#include "driver/result/result.h"

struct launch_listing;

/* NULL unless both are captures. */
struct launch_listing *launches_begin(const struct request *request, struct source *golden,
                                      struct source *output, struct check_report *report);

/* Takes in each field's result, in order. */
enum status launches_add_field(struct launch_listing *listing, const struct field_result *result,
                               struct error *error);

/* Call it once the report has its verdict. */
enum status launches_end(struct launch_listing *listing, struct error *error);

#endif
