/* What a log says about its run, as JSON. */
#ifndef DRIVER_REPORT_LOG_JSON_H
#define DRIVER_REPORT_LOG_JSON_H

#include "driver/system/json.h"
#include "readers/log/log.h"

json_t *log_json(const struct log_request *request, const struct log_summary *summary);

#endif
