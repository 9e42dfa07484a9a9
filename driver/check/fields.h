/* Lists and diagnoses each field's result, in bounded space however many fields there are. */
#ifndef DRIVER_CHECK_FIELDS_H
#define DRIVER_CHECK_FIELDS_H

#include "driver/check/launches.h"
#include "driver/options/request.h"
#include "driver/result/result.h"

/* Set the first four, and zero the rest. */
struct field_listing {
    const struct request *request;
    const struct engine *engine;
    struct check_report *report;
    struct launch_listing *launches; /* Or NULL. */
    size_t passed, failed, diagnosed;
    uint64_t most_wrong; /* In a diagnosed field. */
    bool noted_outliers;
};

/* An observer's callback, for a struct field_listing. */
enum status list_field(void *listing, const struct field_result *result, struct error *error);

#endif
