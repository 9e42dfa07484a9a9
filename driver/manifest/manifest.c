#include "driver/manifest/manifest.h"

#include <string.h>

#include "driver/manifest/comparison.h"
#include "driver/support/json.h"
#include "driver/support/keep.h"

static const struct setting benchmark_settings[] = {
    {"name", "NAME", "", to_text, offsetof(struct benchmark, name)},
    {"time_limit", "TIME", "", to_seconds, offsetof(struct benchmark, time_limit)},
    {0},
};

static const struct setting path_settings[] = {
    {"output", "PATH", "", to_text, offsetof(struct request, output)},
    {"golden", "PATH", "", to_text, offsetof(struct request, golden)},
    {0},
};

/* `item` is the entry itself, or one of its "outputs": a map, or only a path. */
static enum status read_output(const struct node *item, const struct node *entry,
                               struct benchmark *benchmark, struct error *error)
{
    static const char *const keys[] = {COMPARISON_KEYS, NULL};
    static const struct setting *const tables[] = {path_settings, COMPARISON_TABLES, NULL};
    struct request *request = KEEP_PUSH(benchmark->requests, benchmark->request_count);

    if (item->kind == NODE_SCALAR) {
        request->output = item->text[0] ? item->text : NULL;
    } else if (item != entry) {
        TRY(node_expect(item, NODE_MAP, "an item of outputs", error));
        TRY(node_check_keys(item, keys, tables, error));
    }
    TRY(layers_apply(&(struct layers){{item}}, path_settings, request, error));
    if (!request->output)
        return NODE_ERROR(item, error, "\"%s\" needs an \"output\"", benchmark->name);
    if (!request->golden)
        request->golden = request->output;
    return comparison_read(&(struct layers){{item, entry}}, request, error);
}

static enum status read_benchmark(const struct node *entry, struct benchmark *benchmark,
                                  struct error *error)
{
    static const char *const keys[] = {"outputs", COMPARISON_KEYS, NULL};
    static const struct setting *const tables[] = {benchmark_settings, path_settings,
                                                   COMPARISON_TABLES, NULL};
    const struct node *outputs = node_get(entry, "outputs");

    TRY(node_expect(entry, NODE_MAP, "a benchmark", error));
    TRY(node_check_keys(entry, keys, tables, error));
    TRY(layers_apply(&(struct layers){{entry}}, benchmark_settings, benchmark, error));
    benchmark->line = entry->line;
    if (!benchmark->name)
        return NODE_ERROR(entry, error, "a benchmark needs a \"name\"");
    if (!outputs)
        return read_output(entry, entry, benchmark, error);

    TRY(node_expect(outputs, NODE_LIST, "outputs", error));
    if (outputs->count == 0 || node_get(entry, "output") || node_get(entry, "golden"))
        return NODE_ERROR(outputs, error,
                          "\"outputs\" needs at least one item, and takes the place of \"output\" "
                          "and \"golden\"");
    for (size_t i = 0; i < outputs->count; i++)
        TRY(read_output(outputs->items[i], entry, benchmark, error));
    return STATUS_OK;
}

static enum status check_names(const struct manifest *manifest, struct error *error)
{
    json_t *lines = json_object();
    enum status status = STATUS_OK;

    for (size_t i = 0; i < manifest->count && status == STATUS_OK; i++) {
        const struct benchmark *benchmark = &manifest->benchmarks[i];

        if (json_object_get(lines, benchmark->name))
            status = TROUBLE(error, "%s:%zu: duplicate name \"%s\"; it is also on line %zu",
                             manifest->path, benchmark->line, benchmark->name,
                             (size_t)get_count(lines, benchmark->name));
        set_count(lines, benchmark->name, benchmark->line);
    }
    json_decref(lines);
    return status;
}

enum status manifest_read(const char *path, struct manifest *manifest, struct error *error)
{
    static const char *const keys[] = {"version", "benchmarks", NULL};
    const struct node *root;
    double number;

    *manifest = (struct manifest){.path = path};
    TRY(yaml_read(path, &root, error));
    TRY(node_expect(root, NODE_MAP, "the manifest", error));

    const struct node *version = node_get(root, "version"), *entries = node_get(root, "benchmarks");
    if (version && (parse_whole(version->text, &number, error) != STATUS_OK || number != 1))
        return NODE_ERROR(version, error, "this simverify reads manifests of version 1, not \"%s\"",
                          version->text);
    TRY(node_check_keys(root, keys, NULL, error));
    if (!version)
        return NODE_ERROR(root, error, "the manifest needs \"version: 1\"");
    if (!entries || (entries->count == 0 && !entries->text[0]))
        return NODE_ERROR(entries ? entries : root, error, "the manifest holds no benchmarks");
    TRY(node_expect(entries, NODE_LIST, "benchmarks", error));
    for (size_t i = 0; i < entries->count; i++)
        TRY(read_benchmark(entries->items[i], KEEP_PUSH(manifest->benchmarks, manifest->count),
                           error));
    return check_names(manifest, error);
}
