/* An entry's "capture" key: `run` records the command, and the capture is one more output. */
#ifndef DRIVER_MANIFEST_CAPTURED_H
#define DRIVER_MANIFEST_CAPTURED_H

#include "driver/manifest/manifest.h"

/* Checks the key's value in one layer. `value` may be NULL. */
enum status captured_check(const struct node *value, struct error *error);

/* Sets `is_captured` and `capture_mode`, once the benchmark has its command and kind of check. */
enum status captured_read(struct benchmark *benchmark, struct error *error);

/* Adds the capture after the benchmark's other outputs. */
enum status captured_add_output(struct benchmark *benchmark, struct error *error);

#endif
