#include "driver/manifest/manifest.h"

#include <string.h>

#include "driver/manifest/entry.h"
#include "driver/options/spelling.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* Counted once configurations and data sets are written out. */
enum {
    MAX_CHECKS = 200000,
    MAX_TEXT_BYTES = 256 << 20,
    MAX_VARIANTS = 1024
};

/* A configuration or a data set. */
struct variant {
    const char *name;
    const struct node *node;
};

struct variants {
    struct variant *items;
    size_t count;
};

struct reading {
    struct manifest *manifest;
    const char *folder; /* The manifest's, absolute. */
    const struct node *defaults;
    struct variants configs;
    size_t checks, bytes;
    struct error *error;
};

/* Each item is a name, or a map with one. `list` may be NULL. */
static enum status read_variants(const struct node *list, const char *key, enum layer layer,
                                 struct variants *variants, struct error *error)
{
    if (!list)
        return STATUS_OK;
    TRY(node_expect(list, NODE_LIST, key, error));
    if (list->count == 0 || list->count > MAX_VARIANTS)
        return NODE_ERROR(list, error, "%s: expected from 1 to %d items", key, MAX_VARIANTS);
    for (size_t i = 0; i < list->count; i++) {
        const struct node *item = list->items[i];
        const struct node *name = item->kind == NODE_MAP ? node_get(item, "name") : item;

        if (item->kind == NODE_MAP)
            TRY(entry_check_keys(item, layer, error));
        if (!name)
            return NODE_ERROR(item, error, "an item of %s needs a \"name\"", key);
        TRY(node_expect_text(name, key, error));
        *PERMANENT_PUSH(variants->items, variants->count) = (struct variant){name->text, item};
    }
    return STATUS_OK;
}

static enum status choose_config(const struct reading *reading, const struct node *name,
                                 struct variants *chosen)
{
    struct suggestion nearest = {.word = name->text};

    TRY(node_expect_text(name, "config", reading->error));
    for (size_t i = 0; i < reading->configs.count; i++) {
        if (strcmp(reading->configs.items[i].name, name->text) == 0) {
            *PERMANENT_PUSH(chosen->items, chosen->count) = reading->configs.items[i];
            return STATUS_OK;
        }
        suggestion_offer(&nearest, reading->configs.items[i].name);
    }
    return NODE_ERROR(name, reading->error, "\"%s\" is not in \"configs\"; did you mean \"%s\"?",
                      name->text, nearest.best);
}

/* Without "configs", `config` is only a label, and its variant has no node. */
static enum status choose_configs(const struct reading *reading, const struct node *config,
                                  struct variants *chosen)
{
    if (!config) {
        *chosen = reading->configs;
    } else if (reading->configs.count == 0) {
        TRY(node_expect_text(config, "config", reading->error));
        PERMANENT_PUSH(chosen->items, chosen->count)->name = config->text;
    } else if (config->kind == NODE_LIST && config->count) {
        for (size_t i = 0; i < config->count; i++)
            TRY(choose_config(reading, config->items[i], chosen));
    } else {
        TRY(choose_config(reading, config, chosen));
    }
    return STATUS_OK;
}

/* "bfs/QV100" with the label "QV100" is in the row "bfs". */
static const char *without_label(const char *name, const char *label)
{
    size_t length = strlen(name), tail = strlen(label) + 1;

    if (length > tail && strchr("/-_.:@ ", name[length - tail]) &&
        strcmp(name + length - tail + 1, label) == 0)
        return permanent_printf("%.*s", (int)(length - tail), name);
    return name;
}

static size_t length_of(const char *text)
{
    return text ? strlen(text) : 0;
}

/* Roughly the memory that the shared keys take again for each benchmark. */
static size_t size_of(const struct benchmark *benchmark)
{
    size_t size =
        length_of(benchmark->name) + length_of(benchmark->log.path) +
        length_of(benchmark->stderr_log.path) + length_of(benchmark->started.path) +
        length_of(benchmark->directory) +
        (benchmark->placeholders.count + benchmark->tags.count) * sizeof(struct placeholder);

    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct request *request = &benchmark->requests[i];

        size += length_of(request->output) + length_of(request->golden) +
                request->policy.override_count * sizeof(struct override);
        for (size_t word = 0; word < request->arguments.count; word++)
            size += sizeof(char *) + strlen(request->arguments.items[word]);
    }
    return size;
}

static enum status add_benchmark(struct reading *reading, const struct node *entry,
                                 struct variant dataset, struct variant config)
{
    struct manifest *manifest = reading->manifest;

    manifest->benchmarks =
        heap_grown(manifest->benchmarks, manifest->count, sizeof(struct benchmark));

    struct benchmark *benchmark = &manifest->benchmarks[manifest->count++];
    struct placeholders *placeholders = &benchmark->placeholders;
    const char *name = node_get(entry, "name")->text;
    const char *row = dataset.name ? permanent_printf("%s/%s", name, dataset.name) : name;

    *benchmark = (struct benchmark){
        .name = config.node ? permanent_printf("%s/%s", row, config.name) : row,
        .row = config.name && !config.node ? without_label(row, config.name) : row,
        .entry = name,
        .config = config.name,
        .line = entry->line,
        .layers = {{[LAYER_DATASET] = dataset.node,
                    [LAYER_ENTRY] = entry,
                    [LAYER_CONFIG] = config.node,
                    [LAYER_DEFAULTS] = reading->defaults}},
        .placeholders = {.is_strict = dataset.node || config.node},
    };
    placeholders_add(placeholders, "name", benchmark->name);
    placeholders_add(placeholders, "benchmark", benchmark->row);
    placeholders_add(placeholders, "manifest", reading->folder);
    if (config.name)
        placeholders_add(placeholders, "config", config.name);
    if (dataset.name)
        placeholders_add(placeholders, "dataset", dataset.name);
    TRY(entry_read(benchmark, reading->error));

    reading->checks += benchmark->request_count ? benchmark->request_count : 1;
    if (reading->checks > MAX_CHECKS)
        return NODE_ERROR(entry, reading->error, "there are more than the limit of %d outputs",
                          MAX_CHECKS);
    reading->bytes += size_of(benchmark);
    if (reading->bytes > MAX_TEXT_BYTES)
        return NODE_ERROR(entry, reading->error,
                          "written out, the manifest is larger than the limit of %d MiB",
                          MAX_TEXT_BYTES >> 20);
    return STATUS_OK;
}

/* `first` is the entry's first benchmark. */
static enum status check_runs(const struct reading *reading, const struct node *entry, size_t first)
{
    static const char *const keys[] = {"directory", "env", "launcher"};

    for (size_t i = first; i < reading->manifest->count; i++)
        if (reading->manifest->benchmarks[i].command)
            return STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_get_own(entry, keys[i]))
            return NODE_ERROR(node_get(entry, keys[i]), reading->error,
                              "\"%s\" has no effect without a \"command\"", keys[i]);
    return STATUS_OK;
}

/* A reason under a misspelt name would excuse nothing, and say nothing. */
static enum status check_known_failures(const struct reading *reading, const struct node *map)
{
    const struct node *reasons = node_get(map, "known_failure");

    for (size_t i = 0;
         reading->configs.count && reasons && reasons->kind == NODE_MAP && i < reasons->count;
         i += 2)
        TRY(choose_config(reading, reasons->items[i], &(struct variants){0}));
    return STATUS_OK;
}

static enum status read_entry(struct reading *reading, const struct node *entry)
{
    const struct layers layers = {{entry, reading->defaults}};
    struct variants datasets = {0}, configs = {0};
    struct error *error = reading->error;
    size_t first = reading->manifest->count;

    TRY(node_expect(entry, NODE_MAP, "a benchmark", error));
    TRY(entry_check_keys(entry, LAYER_ENTRY, error));
    if (!node_get(entry, "name"))
        return NODE_ERROR(entry, error, "a benchmark needs a \"name\"");
    TRY(node_expect_text(node_get(entry, "name"), "name", error));
    TRY(read_variants(layers_get(&layers, "datasets"), "datasets", LAYER_DATASET, &datasets,
                      error));
    TRY(choose_configs(reading, layers_get(&layers, "config"), &configs));
    TRY(check_known_failures(reading, entry));
    for (size_t i = 0; i < datasets.count; i++)
        TRY(check_known_failures(reading, datasets.items[i].node));

    for (size_t dataset = 0; dataset == 0 || dataset < datasets.count; dataset++)
        for (size_t config = 0; config == 0 || config < configs.count; config++)
            TRY(add_benchmark(reading, entry,
                              datasets.count ? datasets.items[dataset] : (struct variant){0},
                              configs.count ? configs.items[config] : (struct variant){0}));
    return check_runs(reading, entry, first);
}

static enum status check_unique(const struct manifest *manifest, struct error *error)
{
    struct map *named = NEW(struct map, 0);

    for (size_t i = 0; i < manifest->count; i++) {
        const struct benchmark *benchmark = &manifest->benchmarks[i];
        const void **slot = map_named(named, benchmark->name);
        const struct benchmark *other = *slot;

        if (other)
            return TROUBLE(error, "%s:%zu: duplicate name \"%s\"; it is also on line %zu",
                           manifest->path, benchmark->line, benchmark->name, other->line);
        *slot = benchmark;
    }
    return STATUS_OK;
}

static enum status read_folder(const struct node *root, const char *key, const char **folder,
                               struct error *error)
{
    const struct node *given = node_get(root, key);

    *folder = path_folder(root->path);
    if (given) {
        TRY(node_expect_path(given, key, error));
        *folder = path_join(*folder, given->text);
    }
    return STATUS_OK;
}

static enum status check_root(const struct node *root, struct error *error)
{
    static const char *const keys[] = {"version", "benchmarks", "defaults", "configs",
                                       "outputs", "golden",     "runs",     NULL};
    const struct node *version = node_get(root, "version"), *entries = node_get(root, "benchmarks");
    double number;

    TRY(node_expect(root, NODE_MAP, "the manifest", error));
    if (version && (parse_whole(version->text, &number, error) != STATUS_OK || number != 1))
        return NODE_ERROR(version, error, "this simverify reads manifests of version 1, not \"%s\"",
                          version->text);
    TRY(node_check_keys(root, keys, NULL, error));
    if (!version)
        return NODE_ERROR(root, error, "the manifest needs \"version: 1\"");
    if (!entries || (entries->count == 0 && !entries->text[0]))
        return NODE_ERROR(entries ? entries : root, error, "the manifest holds no benchmarks");
    return node_expect(entries, NODE_LIST, "benchmarks", error);
}

enum status manifest_read(const char *path, struct manifest *manifest, struct error *error)
{
    struct reading reading = {manifest, path_absolute(path_folder(path)), .error = error};
    const struct node *root;

    *manifest = (struct manifest){.path = path};
    TRY(yaml_read(path, &root, error));
    TRY(check_root(root, error));
    TRY(read_folder(root, "outputs", &manifest->outputs, error));
    TRY(read_folder(root, "golden", &manifest->golden, error));
    if (node_get(root, "runs")) {
        TRY(node_expect_path(node_get(root, "runs"), "runs", error));
        manifest->runs = node_get(root, "runs")->text;
    }
    reading.defaults = node_get(root, "defaults");
    if (reading.defaults && !node_is_null(reading.defaults)) {
        TRY(node_expect(reading.defaults, NODE_MAP, "defaults", error));
        TRY(entry_check_keys(reading.defaults, LAYER_DEFAULTS, error));
    }
    TRY(read_variants(node_get(root, "configs"), "configs", LAYER_CONFIG, &reading.configs, error));
    TRY(check_known_failures(&reading, reading.defaults));

    const struct node *entries = node_get(root, "benchmarks");
    enum status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < entries->count; i++)
        status = read_entry(&reading, entries->items[i]);
    manifest->benchmarks =
        permanent_moved(manifest->benchmarks, manifest->count, sizeof(struct benchmark));
    return status == STATUS_OK ? check_unique(manifest, error) : status;
}
