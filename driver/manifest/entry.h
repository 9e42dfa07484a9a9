/* The keys of one benchmark, which may come from several maps of the manifest. */
#ifndef DRIVER_MANIFEST_ENTRY_H
#define DRIVER_MANIFEST_ENTRY_H

#include "driver/manifest/manifest.h"

/* The places in a benchmark's `layers`. The first that has a key gives its value. */
enum layer {
    LAYER_OUTPUT,
    LAYER_DATASET,
    LAYER_ENTRY,
    LAYER_CONFIG,
    LAYER_DEFAULTS
};

/* Checks the spelling and the form of the keys in one layer's map. */
enum status entry_check_keys(const struct node *map, enum layer layer, struct error *error);

/* Fills in a benchmark that has its names, layers and built-in placeholders. */
enum status entry_read(struct benchmark *benchmark, struct error *error);

/* Fills in a path's placeholders. `*file` stays as it is if there is no node. */
enum status entry_read_file(const struct benchmark *benchmark, const struct node *node,
                            const char *key, struct named_file *file, struct error *error);

/* The "capture" key: captured.c. */

/* Checks the key's value in one layer. `value` may be NULL. */
enum status captured_check(const struct node *value, struct error *error);

/* Sets `is_captured` and `capture_mode`, once the benchmark has its command and kind of check. */
enum status captured_read(struct benchmark *benchmark, struct error *error);

/* Adds the capture after the benchmark's other outputs. */
enum status captured_add_output(struct benchmark *benchmark, struct error *error);

#endif
