/* What a suite's benchmarks add up to. */
#ifndef DRIVER_SUITE_SUMMARY_H
#define DRIVER_SUITE_SUMMARY_H

#include "driver/result/result.h"

/* Counts the verdicts, raises the suite's own to the worst, and lists the problems. */
void summarise(struct suite_report *report);

/* Ranks the opcodes of the captures' kernels, if the evidence is enough: suspects.c. */
void list_suspects(struct suite_report *report);

/* The best suspect that is in the check's first wrong kernel, or NULL. */
const char *suspect_behind(const struct suite_report *report, const struct check_report *check);

/* Groups the failures by cause and evidence: problems.c. */
void list_problems(struct suite_report *report);

#endif
