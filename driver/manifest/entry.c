#include "driver/manifest/entry.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "driver/system/permanent.h"
#include "readers/log/expression.h"

static SETTER(to_check)
{
    (void)target;
    for (size_t kind = 0; kind < CHECK_KIND_COUNT; kind++) {
        if (strcasecmp(text, check_names[kind]) == 0) {
            *(enum check_kind *)slot = (enum check_kind)kind;
            return STATUS_OK;
        }
    }
    return TROUBLE(error, "expected values, log or completion, found \"%s\"", text);
}

static SETTER(to_expression)
{
    TRY(to_text(target, slot, text, error));
    return expression_check(text, error);
}

#define AT(member) offsetof(struct benchmark, member)

static const struct setting benchmark_settings[] = {
    {"check", "KIND", "", to_check, AT(check)},
    {"success", "REGEX", "", to_expression, AT(success)},
    {"failure", "REGEX", "", to_expressions, AT(failures), LIST_REPEATS},
    {"not_failure", "REGEX", "", to_expressions, AT(not_failures), LIST_REPEATS},
    {"time_limit", "TIME", "", to_time_limit, AT(time_limit)},
    {0},
};

static const struct setting tag_settings[] = {
    {"tags", "TAG", "", to_strings, AT(tags), LIST_REPEATS},
    {0},
};

#define SHARED_KEYS                                                                                \
    "output", "golden", "outputs", "log", "stderr", "started", "known_failure", "command",         \
        "directory", "launcher", "env", "vars", "capture", COMPARISON_KEYS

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
    /* Also where another layer overrides them, or no values are compared. */
    TRY(comparison_apply(&(struct layers){{map}}, &(struct request){0}, error));
    TRY(captured_check(node_get(map, "capture"), error));
    TRY(check_variables(node_get(map, "env"), "env", error));
    return check_variables(node_get(map, "vars"), "vars", error);
}

static bool is_built_in(const char *key)
{
    static const char *const keys[] = {"name",    "benchmark", "config",
                                       "dataset", "manifest",  "output"};

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

/* `*path` stays as it is if there is no node. */
static enum status read_path(const struct benchmark *benchmark, const struct node *node,
                             const char *key, const char **path, struct error *error)
{
    if (!node)
        return STATUS_OK;
    TRY(node_expect_path(node, key, error));
    return placeholders_fill(&benchmark->placeholders, node, path, error);
}

/* Wildcards count where the path or a variable has them, and not in a name or a folder. */
enum status entry_read_file(const struct benchmark *benchmark, const struct node *node,
                            const char *key, struct named_file *file, struct error *error)
{
    struct placeholders escaped = {.is_strict = benchmark->placeholders.is_strict};
    const char *pattern;

    TRY(read_path(benchmark, node, key, &file->path, error));
    if (!node || !strpbrk(file->path, "*?["))
        return STATUS_OK;
    for (size_t i = 0; i < benchmark->placeholders.count; i++) {
        const struct placeholder *item = &benchmark->placeholders.items[i];

        placeholders_add(&escaped, item->key,
                         is_built_in(item->key) ? wildcards_escaped(item->value) : item->value);
    }
    TRY(placeholders_fill(&escaped, node, &pattern, error));
    file->pattern = has_wildcard(pattern) || strchr(node->text, '\\') ? pattern : NULL;
    return STATUS_OK;
}

static enum status add_output(struct benchmark *benchmark, const struct node *item,
                              const struct node *output, const struct node *golden,
                              struct error *error)
{
    size_t position = benchmark->request_count;
    struct output_paths *paths = PERMANENT_PUSH(benchmark->paths, position);
    struct request *request = PERMANENT_PUSH(benchmark->requests, benchmark->request_count);
    struct layers layers = benchmark->layers;

    if (!output)
        return NODE_ERROR(item, error, "\"%s\" needs an \"output\"%s", benchmark->name,
                          benchmark->log.path ? ", or else \"check: log\" or \"check: completion\""
                                              : "");
    TRY(entry_read_file(benchmark, output, "output", &paths->output, error));
    TRY(entry_read_file(benchmark, golden ? golden : output, "golden", &paths->golden, error));
    request->in_suite = true;
    request->output = paths->output.path;
    request->golden = paths->golden.path;
    layers.maps[LAYER_OUTPUT] = item == layers.maps[LAYER_ENTRY] ? NULL : item;

    /* What an entry says of all its outputs, or of all its data sets, is a default for each. */
    struct layers own = {{layers.maps[LAYER_OUTPUT]}};
    if (!own.maps[0])
        own.maps[0] = layers.maps[LAYER_DATASET] ? layers.maps[LAYER_DATASET] : item;
    return comparison_read(&layers, &own, request, error);
}

static bool names_output(const struct node *map)
{
    return node_get(map, "output") || node_get(map, "outputs");
}

/* The first layer that names any output, or else the entry. */
static enum layer output_layer(const struct layers *layers)
{
    for (enum layer layer = LAYER_DATASET; layer <= LAYER_DEFAULTS; layer++)
        if (names_output(layers->maps[layer]))
            return layer;
    return LAYER_ENTRY;
}

static enum status read_outputs(struct benchmark *benchmark, struct error *error)
{
    static const char *const keys[] = {"output", "golden", COMPARISON_KEYS, NULL};
    static const struct setting *const tables[] = {COMPARISON_TABLES, NULL};
    const struct layers *layers = &benchmark->layers;
    enum layer layer = output_layer(layers);
    const struct node *map = layers->maps[layer], *list = node_get(map, "outputs");

    if (!list)
        return add_output(benchmark, layers->maps[LAYER_ENTRY], node_get(map, "output"),
                          layers_get(layers, "golden"), error);
    TRY(node_expect(list, NODE_LIST, "outputs", error));

    const struct node *clash = list->count ? node_get(map, "output") : list;
    for (enum layer above = LAYER_DATASET; above <= layer && !clash; above++)
        clash = node_get(layers->maps[above], "golden");
    if (clash)
        return NODE_ERROR(clash, error,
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

/* Only a configuration or a data set may switch off the comparison that an entry asks for. */
static enum status check_no_outputs(const struct benchmark *benchmark, struct error *error)
{
    const struct node *const *maps = benchmark->layers.maps;
    enum layer last = node_get(maps[LAYER_DATASET], "check") ? LAYER_DATASET : LAYER_ENTRY;

    for (enum layer layer = LAYER_DATASET; layer <= last && !node_get(maps[LAYER_CONFIG], "check");
         layer++) {
        const struct node *key = comparison_key(maps[layer]);

        if (names_output(maps[layer]))
            return NODE_ERROR(maps[layer], error,
                              "\"%s\" names an output that would never be read; remove it, or give "
                              "\"check: values\"",
                              benchmark->name);
        if (key)
            return NODE_ERROR(
                key, error,
                "\"%s\" compares no values, so \"%s\" has no effect; remove it, or give "
                "\"check: values\"",
                benchmark->name, key->text);
    }
    return STATUS_OK;
}

/* People write these to say that a failure is not expected. */
static bool is_no_reason(const char *text)
{
    static const char *const words[] = {"none", "n", "y", "nil", "null", "n/a", "na", "nothing"};
    char word[16] = "", next;
    bool flag;

    if (sscanf(text, "%15s %c", word, &next) == 2)
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return !word[strspn(word, "0.-~")] ||
           to_switch(NULL, &flag, word, &(struct error){0}) == STATUS_OK;
}

/* A reason, or a reason for each configuration that fails. */
static enum status read_known_failure(struct benchmark *benchmark, struct error *error)
{
    const struct node *reason = layers_get(&benchmark->layers, "known_failure");

    if (reason && reason->kind == NODE_MAP && benchmark->config)
        reason = node_get(reason, benchmark->config);
    if (!reason)
        return STATUS_OK;
    TRY(node_expect_text(reason, "known_failure", error));
    if (is_no_reason(reason->text))
        return NODE_ERROR(
            reason, error,
            "known_failure: expected the reason, found \"%s\"; leave the key out if it should pass",
            reason->text);
    benchmark->known_failure = reason->text;
    return STATUS_OK;
}

/* Tags and variables add up over the layers. */
static enum status read_layer(struct benchmark *benchmark, const struct node *map,
                              struct error *error)
{
    const struct node *vars = node_get(map, "vars");

    for (size_t i = 0; vars && i < vars->count; i += 2) {
        if (is_built_in(vars->items[i]->text))
            return NODE_ERROR(vars, error, "vars: {%s} is built in; choose another name",
                              vars->items[i]->text);
        placeholders_add(&benchmark->placeholders, vars->items[i]->text, vars->items[i + 1]->text);
        benchmark->placeholders.is_strict = true;
    }
    return layers_apply(&(struct layers){{map}}, tag_settings, benchmark, error);
}

/* A limit that data sets or configurations inherit may serve those of them that have a command. */
static enum status check_time_limit(const struct benchmark *benchmark, struct error *error)
{
    const struct node *const *maps = benchmark->layers.maps;
    const struct node *own =
        node_get(maps[strcmp(benchmark->name, benchmark->entry) == 0 ? LAYER_ENTRY : LAYER_DATASET],
                 "time_limit");

    if (own && !benchmark->config && !benchmark->command && benchmark->time_limit.seconds == 0)
        return NODE_ERROR(own, error,
                          "time_limit: a multiple bounds only a run, and \"%s\" has no \"command\"",
                          benchmark->name);
    return STATUS_OK;
}

enum status entry_read(struct benchmark *benchmark, struct error *error)
{
    const struct layers *layers = &benchmark->layers;
    const struct node *config_check = node_get(layers->maps[LAYER_CONFIG], "check");

    for (enum layer layer = LAYER_DATASET; layer <= LAYER_DEFAULTS; layer++)
        TRY(read_layer(benchmark, layers->maps[layer], error));
    TRY(layers_apply(layers, benchmark_settings, benchmark, error));
    /* A trace-mode configuration runs no program, whatever the entry could check. */
    if (config_check && strcasecmp(config_check->text, "completion") == 0) {
        benchmark->check = CHECK_COMPLETION;
        benchmark->success = NULL;
    }
    TRY(entry_read_file(benchmark, layers_get(layers, "log"), "log", &benchmark->log, error));
    TRY(entry_read_file(benchmark, layers_get(layers, "stderr"), "stderr", &benchmark->stderr_log,
                        error));
    TRY(entry_read_file(benchmark, layers_get(layers, "started"), "started", &benchmark->started,
                        error));
    TRY(read_path(benchmark, layers_get(layers, "directory"), "directory", &benchmark->directory,
                  error));
    TRY(read_known_failure(benchmark, error));
    benchmark->command = layers_get(layers, "command");
    benchmark->launcher = layers_get(layers, "launcher");

    if (!benchmark->log.path && !benchmark->command &&
        (benchmark->check != CHECK_VALUES || benchmark->success || benchmark->failures.count ||
         benchmark->not_failures.count || benchmark->stderr_log.path))
        return NODE_ERROR(layers->maps[LAYER_ENTRY], error,
                          "\"%s\" needs a \"log\", or a \"command\" that writes one",
                          benchmark->name);
    TRY(check_time_limit(benchmark, error));
    TRY(captured_read(benchmark, error));
    if (benchmark->check != CHECK_VALUES)
        return check_no_outputs(benchmark, error);
    if (!benchmark->is_captured || names_output(layers->maps[output_layer(layers)]))
        TRY(read_outputs(benchmark, error));
    return benchmark->is_captured ? captured_add_output(benchmark, error) : STATUS_OK;
}
