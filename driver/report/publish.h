/* Prints a suite's report, and saves it in every format. */
#ifndef DRIVER_REPORT_PUBLISH_H
#define DRIVER_REPORT_PUBLISH_H

#include "driver/support/json.h"
#include "driver/support/settings.h"

struct publication {
    const char *folder; /* NULL for the default. */
    const char *json;   /* A further copy of report.json; "-" replaces the table with it. */
    const char *baseline;
    json_t *earlier; /* The baseline's benchmarks, from publish_prepare to publish. */
    double max_drift;
    bool limits_drift;
};

extern const struct setting publication_settings[]; /* For a struct publication. */

/* Call before the work. Claims the folder, fills in its default, and reads the baseline. */
enum status publish_prepare(struct publication *publication, struct error *error);

/* Whether publishing would replace the file at `path`. */
bool publish_replaces(const struct publication *publication, const char *path);

/* Releases the report and the baseline, and returns the exit code. */
enum verdict publish(const struct publication *publication, json_t *report);

#endif
