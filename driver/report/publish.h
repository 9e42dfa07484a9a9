/* Prints a suite's report, and saves it in every format. */
#ifndef DRIVER_REPORT_PUBLISH_H
#define DRIVER_REPORT_PUBLISH_H

#include "driver/options/settings.h"
#include "driver/system/json.h"

struct publication {
    const char *folder; /* NULL for the default. */
    const char *json;   /* A further copy of report.json; "-" replaces the table with it. */
    const char *baseline;
    json_t *earlier; /* The baseline's benchmarks, until publish. */
    double max_drift;
    bool limits_drift;
};

extern const struct setting publication_settings[]; /* For a struct publication. */

/* Call before the work. Claims the folder, and fills in its default. */
enum status publish_prepare(struct publication *publication, struct error *error);

enum status publish_read_baseline(struct publication *publication, struct error *error);

/* Fails if publishing would replace one of `inputs`. */
enum status publish_check_spared(const struct publication *publication, struct strings inputs,
                                 struct error *error);

/* Releases the report and the baseline, and returns the exit code. */
enum verdict publish(const struct publication *publication, json_t *report);

#endif
