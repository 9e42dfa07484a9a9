/* What a suite's benchmarks add up to. */
#ifndef DRIVER_SUITE_SUMMARY_H
#define DRIVER_SUITE_SUMMARY_H

#include "driver/result/result.h"

/* Counts the verdicts, raises the suite's own to the worst, and lists the problems. */
void summarise(struct suite_report *report);

/* Groups the failures by cause and evidence: problems.c. */
void list_problems(struct suite_report *report);

#endif
