/* Turns each field's outcome into JSON, in bounded space however many fields there are. */
#ifndef DRIVER_CHECK_FIELDS_H
#define DRIVER_CHECK_FIELDS_H

#include "driver/options/request.h"
#include "driver/system/json.h"

struct field_report {
    const struct request *request;
    const struct engine *engine;
    json_t *result; /* Gets "fields", and what else the fields have to say. */
    size_t passed, failed, excluded, diagnosed;
    uint64_t most_wrong; /* In a diagnosed field. */
    bool noted_outliers;
};

/* An observer's callback, for a struct field_report. */
enum status field_report_add(void *report, const struct field_result *outcome, struct error *error);

json_t *shape_json(const struct shape *shape);

#endif
