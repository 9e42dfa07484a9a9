#include "driver/manifest/comparison.h"

#include <string.h>

#include "driver/options/request.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "readers/binary/plugin.h"

const struct node *layers_get(const struct layers *layers, const char *key)
{
    const struct node *value = NULL;

    for (size_t i = 0; i < MAX_LAYERS && !value; i++)
        value = node_get(layers->maps[i], key);
    return value;
}

/* `arguments`, unless NULL, gets the same setting as a command line gives it. */
static enum status apply_text(const struct setting *setting, void *target, const struct node *node,
                              const char *text, struct strings *arguments, struct error *error)
{
    if (setting_apply(setting, target, setting->key, text, error) != STATUS_OK)
        return NODE_ERROR(node, error, "%s", error->message);
    if (arguments && (setting->value_name || setting_is_given(setting, target))) {
        strings_add(arguments, setting_flag(setting));
        if (setting->value_name)
            strings_add(arguments, text);
    }
    return STATUS_OK;
}

static enum status apply_node(const struct setting *setting, void *target, const struct node *node,
                              struct strings *arguments, struct error *error)
{
    char sizes[SHAPE_TEXT_SIZE] = "";

    if (node->kind != NODE_LIST || setting->list == LIST_REFUSED) {
        bool is_path = strstr(setting->key, "reader") && plugin_is_named(node->text);

        TRY(node_expect(node, NODE_SCALAR, setting->key, error));
        return apply_text(setting, target, node,
                          is_path ? path_in_full(path_join(path_folder(node->path), node->text))
                                  : node->text,
                          arguments, error);
    }
    for (size_t i = 0; i < node->count; i++) {
        const struct node *item = node->items[i];

        TRY(node_expect(item, NODE_SCALAR, setting->key, error));
        if (setting->list == LIST_REPEATS)
            TRY(apply_text(setting, target, item, item->text, arguments, error));
        else
            append(sizes, sizeof sizes, "%s%s", i ? "x" : "", item->text);
    }
    if (setting->list == LIST_OF_SIZES)
        TRY(apply_text(setting, target, node, permanent_printf("%s", sizes), arguments, error));
    return STATUS_OK;
}

static enum status apply_table(const struct layers *layers, const struct setting *table,
                               void *target, struct strings *arguments, struct error *error)
{
    for (; table->key; table++) {
        const struct node *node = layers_get(layers, table->key);

        if (node)
            TRY(apply_node(table, target, node, arguments, error));
    }
    return STATUS_OK;
}

enum status layers_apply(const struct layers *layers, const struct setting *table, void *target,
                         struct error *error)
{
    return apply_table(layers, table, target, NULL, error);
}

/* A reader, a type and a layout are one choice, so they all come from the same layer. */
static struct layers format_layer(const struct layers *layers)
{
    for (size_t i = 0; i < MAX_LAYERS; i++)
        for (const struct setting *setting = format_settings; setting->key; setting++)
            if (node_get(layers->maps[i], setting->key))
                return (struct layers){{layers->maps[i]}};
    return (struct layers){{NULL}};
}

static enum status read_tolerance(const struct node *map, struct request *request,
                                  struct error *error)
{
    static const struct setting *const tables[] = {rule_settings, NULL};

    TRY(node_expect(map, NODE_MAP, "tolerance, as in {rel: 1e-5}", error));
    TRY(node_check_keys(map, NULL, tables, error));
    TRY(apply_table(&(struct layers){{map}}, rule_settings, &request->policy.general,
                    &request->arguments, error));
    if (rule_options_check(&request->policy.general, error) != STATUS_OK)
        return NODE_ERROR(map, error, "%s", error->message);
    return STATUS_OK;
}

/* Checks each value on its own line, then hands the whole to --field or --column. */
static enum status read_override(const struct node *map, struct request *request,
                                 struct error *error)
{
    static const char *const keys[] = {"range", NULL};
    static const struct setting *const tables[] = {override_settings, rule_settings, NULL};
    const struct node *field = node_get(map, "field"), *column = node_get(map, "column");
    const struct node *name = field ? field : column;
    char bounds[MESSAGE_SIZE] = "";

    TRY(node_expect(map, NODE_MAP, "an item of fields, as in {field: x, abs: 1e-6}", error));
    TRY(node_check_keys(map, keys, tables, error));
    if (!name || (field && column))
        return NODE_ERROR(map, error, "an item of fields needs either \"field\" or \"column\"");
    for (size_t i = 0; i < map->count; i += 2) {
        const struct node *key = map->items[i], *value = map->items[i + 1];

        TRY(node_expect(value, NODE_SCALAR, key->text, error));
        if (setting_find(override_settings, key->text))
            continue;
        if (override_set(&(struct override){0}, key->text, value->text, error) != STATUS_OK)
            return NODE_ERROR(value, error, "%s", error->message);
        append(bounds, sizeof bounds, "%s%s=%s", bounds[0] ? "," : "", key->text, value->text);
    }
    if (strlen(bounds) == sizeof bounds - 1)
        return NODE_ERROR(map, error, "the bounds are longer than the limit of %d bytes",
                          MESSAGE_SIZE);
    return apply_text(setting_find(override_settings, field ? "field" : "column"), request, map,
                      permanent_printf("%s:%s", name->text, bounds), &request->arguments, error);
}

enum status comparison_apply(const struct layers *layers, struct request *request,
                             struct error *error)
{
    const struct node *tolerance = layers_get(layers, "tolerance"),
                      *fields = layers_get(layers, "fields");
    const struct setting *const tables[] = {COMPARISON_TABLES};
    struct layers format = format_layer(layers);

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        TRY(apply_table(tables[i] == format_settings ? &format : layers, tables[i], request,
                        &request->arguments, error));
    if (tolerance)
        TRY(read_tolerance(tolerance, request, error));
    if (fields)
        TRY(node_expect(fields, NODE_LIST, "fields", error));
    for (size_t i = 0; fields && i < fields->count; i++)
        TRY(read_override(fields->items[i], request, error));
    return STATUS_OK;
}

const struct node *comparison_key(const struct node *map)
{
    static const char *const keys[] = {"golden", COMPARISON_KEYS};
    const struct setting *const tables[] = {COMPARISON_TABLES};

    for (size_t at = 0; map && at < map->own_count; at += 2) {
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strcmp(map->items[at]->text, keys[i]) == 0)
                return map->items[at];
        for (size_t i = 0; i < COUNT_OF(tables); i++)
            if (setting_find(tables[i], map->items[at]->text))
                return map->items[at];
    }
    return NULL;
}

static bool gives(const struct layers *own, const char *key)
{
    for (size_t i = 0; i < MAX_LAYERS; i++)
        if (node_get_own(own->maps[i], key))
            return true;
    return false;
}

static bool gives_any(const struct layers *own, const struct setting *table)
{
    while (table->key && !gives(own, table->key))
        table++;
    return table->key;
}

enum status comparison_read(const struct layers *layers, const struct layers *own,
                            struct request *request, struct error *error)
{
    request->inherits.format = !gives_any(own, format_settings) && !gives_any(own, side_settings);
    request->inherits.text = !gives_any(own, text_settings);
    request->inherits.tolerance = !gives(own, "tolerance");
    request->capture.may_be_unused = !gives_any(own, capture_settings);
    TRY(comparison_apply(layers, request, error));
    if (request_check(request, error) == STATUS_OK)
        return STATUS_OK;

    size_t first = 0;
    while (!layers->maps[first])
        first++;
    return NODE_ERROR(layers->maps[first], error, "%s", error->message);
}
