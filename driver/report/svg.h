/* A diagnosis's pictures as figures of an HTML page. Each writes nothing if given NULL. */
#ifndef DRIVER_REPORT_SVG_H
#define DRIVER_REPORT_SVG_H

#include <stdio.h>

#include "driver/system/json.h"

void svg_put_map(FILE *out, const json_t *map);
void svg_put_histogram(FILE *out, const json_t *histogram);

#endif
