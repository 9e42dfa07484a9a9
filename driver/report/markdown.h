/* A suite's report in short, for a CI job's page or a comment on a change. */
#ifndef DRIVER_REPORT_MARKDOWN_H
#define DRIVER_REPORT_MARKDOWN_H

#include <stdio.h>

/* For file_save. `report` is a json_t. */
void markdown_write(FILE *out, const void *report);

#endif
