#include "driver/manifest/entry.h"

#include <string.h>
#include <strings.h>

#include "driver/support/keep.h"
#include "readers/text/lines.h"

static SETTER(to_check)
{
    static const char *const names[] = {
        [CHECK_VALUES] = "values", [CHECK_LOG] = "log", [CHECK_COMPLETION] = "completion"};

    (void)target;
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (strcasecmp(text, names[kind]) == 0) {
            *(enum check_kind *)slot = (enum check_kind)kind;
            return STATUS_OK;
        }
    }
    return TROUBLE(error, "expected values, log or completion, found \"%s\"", text);
}

static SETTER(to_expression)
{
    TRY(to_text(target, slot, text, error));
    return line_pattern_check(text, error);
}

#define AT(member) offsetof(struct benchmark, member)

static const struct setting benchmark_settings[] = {
    {"check", "KIND", "", to_check, AT(check)},
    {"success", "REGEX", "", to_expression, AT(success)},
    {"failure", "REGEX", "", to_expression, AT(failure)},
    {"time_limit", "TIME", "", to_seconds, AT(time_limit)},
    {0},
};

static const struct setting tag_settings[] = {
    {"tags", "TAG", "", to_patterns, AT(tags), LIST_REPEATS},
    {0},
};

#define SHARED_KEYS                                                                                \
    "output", "golden", "outputs", "log", "stderr", "started", "known_failure", "command",         \
        "directory", "launcher", "env", "vars", COMPARISON_KEYS

static enum status check_variables(const struct node *map, const char *what, struct error *error)
{
    if (map)
        TRY(node_expect(map, NODE_MAP, what, error));
    for (size_t i = 0; map && i < map->count; i += 2) {
        if (!is_identifier(map->items[i]->text))
            return NODE_ERROR(map->items[i], error,
                              "%s: expected a name of letters, digits and \"_\", found \"%s\"",
                              what, map->items[i]->text);
        TRY(node_expect(map->items[i + 1], NODE_SCALAR, map->items[i]->text, error));
    }
    return STATUS_OK;
}

static enum status check_command(const struct node *command, struct error *error)
{
    if (command->kind != NODE_LIST || command->count == 0)
        return node_expect_text(command, "command", error);
    for (size_t i = 0; i < command->count; i++)
        TRY(node_expect(command->items[i], NODE_SCALAR, "a word of the command", error));
    return STATUS_OK;
}

enum status entry_check_keys(const struct node *map, enum layer layer, struct error *error)
{
    static const char *const entry_keys[] = {"name", "config", "datasets", SHARED_KEYS, NULL};
    static const char *const variant_keys[] = {"name", SHARED_KEYS, NULL};
    static const char *const default_keys[] = {"config", "datasets", SHARED_KEYS, NULL};
    static const struct setting *const tables[] = {benchmark_settings, tag_settings,
                                                   COMPARISON_TABLES, NULL};

    TRY(node_check_keys(map,
                        layer == LAYER_ENTRY      ? entry_keys
                        : layer == LAYER_DEFAULTS ? default_keys
                                                  : variant_keys,
                        tables, error));
    if (node_get(map, "command"))
        TRY(check_command(node_get(map, "command"), error));
    if (node_get(map, "launcher"))
        TRY(node_expect(node_get(map, "launcher"), NODE_SCALAR, "launcher", error));
    TRY(check_variables(node_get(map, "env"), "env", error));
    return check_variables(node_get(map, "vars"), "vars", error);
}

/* `*path` stays as it is if there is no node. */
static enum status read_path(const struct benchmark *benchmark, const struct node *node,
                             const char *key, const char **path, struct error *error)
{
    if (!node)
        return STATUS_OK;
    TRY(node_expect_text(node, key, error));
    return placeholders_fill(&benchmark->placeholders, node, path, error);
}

static enum status add_output(struct benchmark *benchmark, const struct node *item,
                              const struct node *output, const struct node *golden,
                              struct error *error)
{
    size_t position = benchmark->request_count;
    struct output_paths *paths = KEEP_PUSH(benchmark->paths, position);
    struct request *request = KEEP_PUSH(benchmark->requests, benchmark->request_count);
    struct layers layers = benchmark->layers;

    if (!output)
        return NODE_ERROR(item, error, "\"%s\" needs an \"output\"%s", benchmark->name,
                          benchmark->log ? ", or else \"check: log\" or \"check: completion\""
                                         : "");
    TRY(read_path(benchmark, output, "output", &paths->output, error));
    TRY(read_path(benchmark, golden ? golden : output, "golden", &paths->golden, error));
    request->output = paths->output;
    request->golden = paths->golden;
    layers.maps[LAYER_OUTPUT] = item == layers.maps[LAYER_ENTRY] ? NULL : item;
    return comparison_read(&layers, request, error);
}

/* The first layer that names any output, or else the entry. */
static enum layer output_layer(const struct layers *layers)
{
    for (enum layer layer = LAYER_DATASET; layer <= LAYER_DEFAULTS; layer++)
        if (node_get(layers->maps[layer], "output") || node_get(layers->maps[layer], "outputs"))
            return layer;
    return LAYER_ENTRY;
}

static enum status read_outputs(struct benchmark *benchmark, struct error *error)
{
    static const char *const keys[] = {"output", "golden", COMPARISON_KEYS, NULL};
    static const struct setting *const tables[] = {COMPARISON_TABLES, NULL};
    const struct layers *layers = &benchmark->layers;
    const struct node *map = layers->maps[output_layer(layers)], *list = node_get(map, "outputs");

    if (!list)
        return add_output(benchmark, layers->maps[LAYER_ENTRY], node_get(map, "output"),
                          layers_get(layers, "golden"), error);
    TRY(node_expect(list, NODE_LIST, "outputs", error));
    if (list->count == 0 || node_get(map, "output") || node_get(map, "golden"))
        return NODE_ERROR(list, error,
                          "\"outputs\" needs at least one item, and takes the place of \"output\" "
                          "and \"golden\"");
    for (size_t i = 0; i < list->count; i++) {
        const struct node *item = list->items[i];

        if (item->kind != NODE_SCALAR) {
            TRY(node_expect(item, NODE_MAP, "an item of outputs", error));
            TRY(node_check_keys(item, keys, tables, error));
        }
        TRY(add_output(benchmark, item, item->kind == NODE_SCALAR ? item : node_get(item, "output"),
                       node_get(item, "golden"), error));
    }
    return STATUS_OK;
}

/* Only a configuration or a data set may switch off the outputs that an entry names. */
static enum status check_no_outputs(const struct benchmark *benchmark, struct error *error)
{
    const struct node *const *maps = benchmark->layers.maps;

    if (node_get(maps[LAYER_CONFIG], "check") || node_get(maps[LAYER_DATASET], "check") ||
        !(node_get(maps[LAYER_ENTRY], "output") || node_get(maps[LAYER_ENTRY], "outputs")))
        return STATUS_OK;
    return NODE_ERROR(maps[LAYER_ENTRY], error,
                      "\"%s\" names an output that would never be read; remove it, or give "
                      "\"check: values\"",
                      benchmark->name);
}

/* A reason, or a reason for each configuration that fails. */
static enum status read_known_failure(struct benchmark *benchmark, struct error *error)
{
    const struct node *reason = layers_get(&benchmark->layers, "known_failure");
    bool flag;

    if (reason && reason->kind == NODE_MAP && benchmark->config)
        reason = node_get(reason, benchmark->config);
    if (!reason)
        return STATUS_OK;
    TRY(node_expect_text(reason, "known_failure", error));
    if (to_switch(NULL, &flag, reason->text, error) == STATUS_OK || node_is_null(reason))
        return NODE_ERROR(reason, error, "known_failure: expected the reason, found \"%s\"",
                          reason->text);
    benchmark->known_failure = reason->text;
    return STATUS_OK;
}

/* Tags and variables add up over the layers. */
static enum status read_layer(struct benchmark *benchmark, const struct node *map,
                              struct error *error)
{
    static const char *const built_in[] = {"name",    "benchmark", "config",
                                           "dataset", "manifest",  "output"};
    const struct node *vars = node_get(map, "vars");

    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (node_get(vars, built_in[i]))
            return NODE_ERROR(vars, error, "vars: {%s} is built in; choose another name",
                              built_in[i]);
    for (size_t i = 0; vars && i < vars->count; i += 2) {
        placeholders_add(&benchmark->placeholders, vars->items[i]->text, vars->items[i + 1]->text);
        benchmark->placeholders.is_strict = true;
    }
    return layers_apply(&(struct layers){{map}}, tag_settings, benchmark, error);
}

enum status entry_read(struct benchmark *benchmark, struct error *error)
{
    const struct layers *layers = &benchmark->layers;
    const struct node *config_check = node_get(layers->maps[LAYER_CONFIG], "check");
    const struct {
        const char *key, **path;
    } paths[] = {{"log", &benchmark->log},
                 {"stderr", &benchmark->stderr_log},
                 {"started", &benchmark->started},
                 {"directory", &benchmark->directory}};

    for (enum layer layer = LAYER_DATASET; layer <= LAYER_DEFAULTS; layer++)
        TRY(read_layer(benchmark, layers->maps[layer], error));
    TRY(layers_apply(layers, benchmark_settings, benchmark, error));
    /* A trace-mode configuration runs no program, whatever the entry could check. */
    if (config_check && strcasecmp(config_check->text, "completion") == 0) {
        benchmark->check = CHECK_COMPLETION;
        benchmark->success = NULL;
    }
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        TRY(read_path(benchmark, layers_get(layers, paths[i].key), paths[i].key, paths[i].path,
                      error));
    TRY(read_known_failure(benchmark, error));
    benchmark->command = layers_get(layers, "command");
    benchmark->launcher = layers_get(layers, "launcher");

    if (!benchmark->log && !benchmark->command &&
        (benchmark->check != CHECK_VALUES || benchmark->success || benchmark->failure ||
         benchmark->stderr_log))
        return NODE_ERROR(layers->maps[LAYER_ENTRY], error,
                          "\"%s\" needs a \"log\", or a \"command\" that writes one",
                          benchmark->name);
    return benchmark->check == CHECK_VALUES ? read_outputs(benchmark, error)
                                            : check_no_outputs(benchmark, error);
}
