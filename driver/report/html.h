/* A suite's report as one page that needs no network and no script. */
#ifndef DRIVER_REPORT_HTML_H
#define DRIVER_REPORT_HTML_H

#include <stdio.h>

/* For file_save. `report` is a json_t. */
void html_write(FILE *out, const void *report);

#endif
