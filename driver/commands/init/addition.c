#include "driver/commands/init/addition.h"

#include <errno.h>
#include <string.h>

#include "base/save.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

struct listed_entry {
    struct strings configs, new_configs;
};

struct editing {
    struct addition *addition;
    struct strings lines; /* An edit adds to a line, and so moves none of the others. */
    struct map *entries;  /* Each struct listed_entry, by its line. */
    struct map *listed;   /* The same, by the name of each benchmark and output. */
    struct strings configs;
    LIST_OF(struct draft_entry) new_entries;
};

static const char *variable(const struct node *root, const char *name)
{
    const struct node *value = node_get(node_get(node_get(root, "defaults"), "vars"), name);

    return value ? value->text : NULL;
}

enum status addition_begin(struct addition *addition, const char *path, struct draft *draft,
                           struct error *error)
{
    TRY(manifest_read(path, &addition->manifest, error));
    TRY(yaml_read(path, &addition->root, error));
    draft->is_addition = true;
    draft->golden = path_absolute(addition->manifest.golden);
    draft->bin = variable(addition->root, "bin");
    draft->data = variable(addition->root, "data");
    return STATUS_OK;
}

static enum status read_lines(const char *path, struct strings *lines, struct error *error)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;

    if (!file)
        return TROUBLE(error, "cannot read %s: %s", path, strerror(errno));
    for (size_t size = 0; getline(&line, &size, file) >= 0;)
        strings_add(lines, permanent_printf("%.*s", (int)strcspn(line, "\n"), line));
    free(line);
    fclose(file);
    return STATUS_OK;
}

static size_t highest_line(const struct node *node)
{
    size_t line = node->line;

    for (size_t i = 0; i < node->count; i++)
        line = max_u64(line, highest_line(node->items[i]));
    return line;
}

static struct listed_entry *entry_at(const struct editing *editing, size_t line)
{
    const void **slot = map_named(editing->entries, permanent_printf("%zu", line));

    if (!*slot)
        *slot = NEW(struct listed_entry, 0);
    return (struct listed_entry *)*slot;
}

static void index_manifest(struct editing *editing)
{
    const struct manifest *manifest = &editing->addition->manifest;
    const struct node *configs = node_get(editing->addition->root, "configs");

    for (size_t i = 0; configs && i < configs->count; i++) {
        const struct node *item = configs->items[i];

        strings_add(&editing->configs,
                    (item->kind == NODE_MAP ? node_get(item, "name") : item)->text);
    }
    for (size_t i = 0; i < manifest->count; i++) {
        const struct benchmark *benchmark = &manifest->benchmarks[i];
        struct listed_entry *entry = entry_at(editing, benchmark->line);

        if (configs && !strings_have(entry->configs, benchmark->config))
            strings_add(&entry->configs, benchmark->config);
        *map_named(editing->listed, benchmark->name) = entry;
        for (size_t output = 0; output < benchmark->request_count; output++)
            *map_named(editing->listed, benchmark->paths[output].output.path) = entry;
    }
}

/* A new configuration joins the entry that has its fellows, and so gets the user's edits too. */
static void place_entry(struct editing *editing, struct draft_entry drafted)
{
    struct listed_entry *home = NULL;
    struct strings *added = &editing->addition->added, new_configs = {0};

    if (drafted.configs.count == 0) {
        if (*map_named(editing->listed, drafted.name) ||
            *map_named(editing->listed, drafted.outputs.items[0]))
            return;
        strings_add(added, drafted.name);
    }
    EACH (config, drafted.configs) {
        const char *name = path_join(drafted.name, *config);
        struct listed_entry *entry = (struct listed_entry *)*map_named(editing->listed, name);

        home = home ? home : entry;
        if (!entry) {
            strings_add(&new_configs, *config);
            strings_add(added, name);
        }
    }
    if (!home)
        *PUSH(editing->new_entries) = drafted;
    else
        EACH (config, new_configs)
            strings_add(&home->new_configs, *config);
}

static void add_line(struct editing *editing, size_t after, const char *text)
{
    const char **line = &editing->lines.items[after - 1];

    *line = permanent_printf("%s\n%s", *line, text);
}

/* The column of the "-" before the item. */
static int indent_of(const struct editing *editing, const struct node *item)
{
    return (int)strspn(editing->lines.items[item->line - 1], " ");
}

/* The last line of a top-level key's value, without the comments that lead to the next key. */
static size_t last_line(const struct editing *editing, const struct node *value)
{
    const struct node *root = editing->addition->root;
    size_t last = editing->lines.count;

    for (size_t i = 0; i < root->count; i += 2)
        if (root->items[i]->line > value->line)
            last = min_u64(last, root->items[i]->line - 1);
    while (strchr("#\r", editing->lines.items[last - 1][0]))
        last--;
    return last;
}

/* For "key: [a, b]" or "key: a". Returns false if the list has a line for each item. */
static bool extend_on_its_line(struct editing *editing, const struct node *list, const char *items)
{
    const struct node *last = list->count ? list->items[list->count - 1] : list;
    const char **line = &editing->lines.items[last->line - 1];
    const char *comment = strstr(*line, " #"), *colon = strchr(*line, ':');
    const char *end = comment ? comment : *line + strcspn(*line, "\r");
    const char *bracket = memrchr(*line, ']', (size_t)(end - *line));

    if (list->kind == NODE_SCALAR && colon)
        *line = permanent_printf("%.*s: [%s, %s]%s", (int)(colon - *line), *line,
                                 yaml_scalar(list->text), items, end);
    else if (bracket && (*line)[indent_of(editing, last)] != '-')
        *line = permanent_printf("%.*s, %s%s", (int)(bracket - *line), *line, items, bracket);
    else
        return false;
    return true;
}

static void extend(struct editing *editing, const struct node *list, size_t end, const char *item)
{
    if (!extend_on_its_line(editing, list, item))
        add_line(editing, end,
                 permanent_printf("%*s- %s", indent_of(editing, list->items[0]), "", item));
}

/* An entry that names no configuration stands for all, so it must name its own once there are more.
 */
static void edit_entry(struct editing *editing, const struct node *node)
{
    const struct listed_entry *entry = entry_at(editing, node->line);
    const struct node *own = node_get_own(node, "config");
    bool inherits = node_get(node, "config") ||
                    node_get(node_get(editing->addition->root, "defaults"), "config");
    struct strings all = {0};

    EACH (config, entry->configs)
        strings_add(&all, *config);
    EACH (config, entry->new_configs)
        strings_add(&all, *config);
    if (own && own->kind == NODE_SCALAR && entry->new_configs.count) {
        extend_on_its_line(editing, own, yaml_items(entry->new_configs));
    } else if (own) {
        EACH (config, entry->new_configs)
            extend(editing, own, own->items[own->count - 1]->line, yaml_scalar(*config));
    } else if (inherits ? entry->new_configs.count > 0 : all.count < editing->configs.count) {
        add_line(
            editing, node_get(node, "name")->line,
            permanent_printf("%*s  config: [%s]", indent_of(editing, node), "", yaml_items(all)));
    }
}

static void edit(struct editing *editing, const struct draft *draft)
{
    const struct node *root = editing->addition->root;
    const struct node *configs = node_get(root, "configs"), *entries = node_get(root, "benchmarks");
    size_t end = last_line(editing, entries);

    EACH (config, draft->configs) {
        if (!strings_have(editing->configs, config->name)) {
            strings_add(&editing->configs, config->name);
            extend(editing, configs, last_line(editing, configs), draft_config_text(config));
        }
    }
    for (size_t i = 0; configs && i < entries->count; i++)
        edit_entry(editing, entries->items[i]);
    EACH (entry, editing->new_entries) {
        struct strings lines =
            draft_entry_lines(entry, editing->configs.count, indent_of(editing, entries->items[0]));

        add_line(editing, end, permanent_printf("\n%s", strings_joined(lines, "\n")));
    }
}

static enum status write_checked(FILE *out, const char *path, const void *context,
                                 struct error *error)
{
    const struct editing *editing = context;
    const struct addition *addition = editing->addition;
    struct map *added = NEW(struct map, 0);
    struct manifest edited = {0};
    size_t expected = 0;

    EACH (line, editing->lines)
        fprintf(out, "%s\n", *line);
    if (fflush(out) != 0)
        return cannot_write(addition->manifest.path, error);
    EACH (name, addition->added)
        *map_named(added, *name) = *name;

    bool is_valid = manifest_read(path, &edited, error) == STATUS_OK;
    for (size_t i = 0; is_valid && i < edited.count; i++)
        expected += *map_named(editing->listed, edited.benchmarks[i].name) ||
                    *map_named(added, edited.benchmarks[i].name);
    if (is_valid && expected == edited.count &&
        expected == addition->manifest.count + addition->added.count)
        return STATUS_OK;
    return TROUBLE(error,
                   "%s is laid out in a way that --add cannot edit, and is unchanged; copy the "
                   "entries that `simverify init` prints, such as that for %s",
                   addition->manifest.path, addition->added.items[0]);
}

enum status addition_save(struct addition *addition, const struct draft *draft, struct error *error)
{
    struct editing editing = {addition, .entries = NEW(struct map, 0),
                              .listed = NEW(struct map, 0)};
    const char *path = addition->manifest.path;

    index_manifest(&editing);
    EACH (entry, draft->entries)
        place_entry(&editing, *entry);
    if (addition->added.count == 0)
        return STATUS_OK;
    if (!draft->configs.count != !editing.configs.count)
        return TROUBLE(error,
                       "%s %s \"configs\", so the entries for %s do not fit it; write a new "
                       "manifest with -o",
                       path, editing.configs.count ? "has" : "has no", draft->kind);
    TRY(read_lines(path, &editing.lines, error));
    if (!editing.lines.items || highest_line(addition->root) > editing.lines.count)
        return TROUBLE(error, "%s has line ends other than LF or CRLF; save it with those", path);
    edit(&editing, draft);
    return save_file(path_absolute(path), (struct content){write_checked, &editing}, error);
}
