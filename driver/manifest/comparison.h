/* The manifest keys that describe one comparison. They are `simverify diff`'s options. */
#ifndef DRIVER_MANIFEST_COMPARISON_H
#define DRIVER_MANIFEST_COMPARISON_H

#include "driver/manifest/yaml.h"
#include "driver/options/request.h"

enum {
    MAX_LAYERS = 5
};

/* Maps that a key is looked up in, the most specific first. NULL entries are skipped. */
struct layers {
    const struct node *maps[MAX_LAYERS];
};

const struct node *layers_get(const struct layers *layers, const char *key);

/* For node_check_keys. */
#define COMPARISON_KEYS "tolerance", "fields"
#define COMPARISON_TABLES                                                                          \
    format_settings, side_settings, text_settings, field_settings, diagnosis_settings,             \
        capture_settings

/* Applies the settings of `table` that the layers give. */
enum status layers_apply(const struct layers *layers, const struct setting *table, void *target,
                         struct error *error);

/* The first key of a comparison that the map gives itself, rather than by a merge; or NULL. */
const struct node *comparison_key(const struct node *map);

/* Fills in all of the request but its paths. */
enum status comparison_apply(const struct layers *layers, struct request *request,
                             struct error *error);

/* The same, and then the settings must go together. `own` has the maps that no other check shares.
 */
enum status comparison_read(const struct layers *layers, const struct layers *own,
                            struct request *request, struct error *error);

#endif
