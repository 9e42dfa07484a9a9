/* The phrases and tables that several kinds of report share. All are users' text until escaped. */
#ifndef DRIVER_REPORT_WORDS_H
#define DRIVER_REPORT_WORDS_H

#include "driver/result/result.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

/* "pass", "fail", "known failure" or "error". */
const char *verdict_word(const struct benchmark_report *benchmark);

/* What a reader must know even of a pass: notes, excused outliers and exclusions. */
struct strings check_caveats(const struct check_report *check);
struct strings benchmark_caveats(const struct benchmark_report *benchmark);

/* Those that every one of several benchmarks has are said once, and the rest beside each. */
struct strings shared_caveats(const struct suite_report *suite);
struct strings own_caveats(const struct benchmark_report *benchmark, struct strings shared);

/* "5 passed, 1 failed, 0 errors", and why the suite as a whole did not pass, if it says. */
const char *summary_line(const struct suite_report *suite);

/* When and where it ran, what it covers, and how thoroughly. Rows of a label and its text. */
struct table run_rows(const struct suite_report *suite);

/* Rows of a label, a benchmark and a detail. The worst come first. */
struct table change_rows(const struct baseline_report *baseline);
const char *baseline_name(const struct baseline_report *baseline);

/* "43 benchmarks, only under RTX2060" */
const char *problem_extent(const struct problem_report *problem);

/* The first bad run and the last good one. NULL unless an earlier run is known. */
const char *history_line(const struct milestone *first_bad, const struct milestone *last_good,
                         const struct suite_report *suite);

/* The first few, and a count of the rest. */
const char *some_names(struct strings names);

/* `label` may be NULL. */
void add_example_row(struct table *table, const char *label, const struct example_report *example);

/* Captures: launches.c. The first has rows of a label and its text, and the others a heading. */
struct table first_wrong_rows(const struct check_report *check);
struct table kernel_rows(const struct check_report *check);
struct table suspect_rows(const struct suite_report *suite); /* Empty if there is none. */
const char *first_wrong_command_label(const struct first_wrong *first);

/* The list of benchmarks: columns.c. */
struct column {
    const char *heading;
    const char *(*cell)(const struct benchmark_report *benchmark); /* NULL if it does not apply. */
    bool is_page_only;                                             /* A terminal has no room. */
};

/* Those that apply to any of the suite's benchmarks. It ends with a zeroed one. */
const struct column *columns_for(const struct suite_report *suite, bool is_page);

#endif
