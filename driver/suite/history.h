/* What earlier reports know: what changed, since when each failure has failed, and what is flaky.
 */
#ifndef DRIVER_SUITE_HISTORY_H
#define DRIVER_SUITE_HISTORY_H

#include "driver/options/settings.h"
#include "driver/result/result.h"

struct earlier_report {
    const char *path;           /* As people know it. NULL if there is no such report. */
    struct suite_report report; /* Without the members that its schema marks as DETAIL. */
    struct map *named, *remembered;
};

/* Zero-initialise, then apply settings. */
struct history {
    const char *baseline_path; /* The one that the user names, or NULL. */
    double max_drift;
    bool limits_drift;
    struct earlier_report last;     /* Of this manifest, however little it covers. */
    struct earlier_report complete; /* The last that covers all of it. */
    struct earlier_report named;
};

extern const struct setting history_settings[]; /* For a struct history. */

/*
 * Reads the report that was just moved aside, and keeps it in `results` if it is complete, for as
 * long as only partial ones follow. These only inform, so one that cannot be read is passed over.
 * `manifest` may be NULL.
 */
void history_open(struct history *history, const char *results, const char *last,
                  const char *manifest);

/* Reads the baseline that the user names, from `path`. */
enum status history_read_named(struct history *history, const char *path, struct error *error);

/* These accept a NULL history, and give NULL or 0 if they do not know. */
const struct benchmark_report *history_last_files(const struct history *history, const char *name);
double history_good_seconds(const struct history *history, const char *name);

/* Hands on the files of the benchmarks that a partial report had, and the next one leaves out. */
void history_remember(const struct history *history, struct suite_report *report);

/* Adds the changes, and each failure's past. Only --max-drift can change the verdict. */
void history_compare(const struct history *history, struct suite_report *report);

/* The first part of that: changes.c. */
void list_changes(const struct history *history, const struct earlier_report *earlier,
                  struct suite_report *report);

#endif
