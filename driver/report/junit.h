/* A suite's report as JUnit XML, for CI servers. */
#ifndef DRIVER_REPORT_JUNIT_H
#define DRIVER_REPORT_JUNIT_H

#include <stdio.h>

/* `report` is a json_t. */
void junit_write(FILE *out, const void *report);

#endif
