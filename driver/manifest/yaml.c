#include "driver/manifest/yaml.h"

#include <string.h>
#include <yaml.h>

#include "driver/options/spelling.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"
#include "readers/input/input.h"

enum {
    MAX_FILE_BYTES = 32 << 20,
    MAX_NODES = 4 << 20,
    MAX_DEPTH = 32,
    MAX_KEYS = 1024,
    MAX_ANCHORS = 4096,
};

#define BRACE_HINT "; put a value with a {placeholder} in quotes"

struct anchor {
    const char *name;
    const struct node *node;
};

struct reading {
    const char *path;
    const char *bytes;
    size_t size;
    yaml_parser_t parser;
    struct anchor *anchors;
    size_t anchor_count;
    size_t nodes;
    struct error *error;
};

/* What is kept of one of libyaml's events. */
struct event {
    yaml_event_type_t type;
    const char *anchor;
    struct node *node;
};

void node_blame(const struct node *node, struct error *error)
{
    error_set(error, CAUSE_SETUP, "%s:%zu: %s", node->path, node->line, error->message);
}

const struct node *node_get(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i + 1 < map->count; i += 2)
        if (strcmp(map->items[i]->text, key) == 0)
            return map->items[i + 1];
    return NULL;
}

const struct node *node_get_own(const struct node *map, const char *key)
{
    return map ? node_get(&(struct node){map->kind, .items = map->items, .count = map->own_count},
                          key)
               : NULL;
}

enum status node_expect(const struct node *node, enum node_kind kind, const char *what,
                        struct error *error)
{
    static const char *const kinds[] = {"a single value", "a list", "keys with values"};

    if (node->kind == kind)
        return STATUS_OK;
    if (node->kind == NODE_SCALAR)
        return NODE_ERROR(node, error, "%s: expected %s, found \"%.60s\"", what, kinds[kind],
                          node->text);
    return NODE_ERROR(node, error, "%s: expected %s, found %s%s", what, kinds[kind],
                      kinds[node->kind],
                      kind == NODE_SCALAR && node->kind == NODE_MAP ? BRACE_HINT : "");
}

enum status node_expect_text(const struct node *node, const char *what, struct error *error)
{
    TRY(node_expect(node, NODE_SCALAR, what, error));
    return node->text[0] ? STATUS_OK : NODE_ERROR(node, error, "%s: the value is empty", what);
}

enum status node_expect_path(const struct node *node, const char *what, struct error *error)
{
    TRY(node_expect_text(node, what, error));
    if (node_is_null(node) && !node->is_quoted)
        return NODE_ERROR(node, error, "%s: expected a path, found %s; leave the key out instead",
                          what, node->text);
    if (strncmp(node->text, "~/", 2) == 0)
        return NODE_ERROR(node, error, "%s: \"~\" is not expanded; write the path in full", what);
    return STATUS_OK;
}

bool node_is_null(const struct node *node)
{
    return node->kind == NODE_SCALAR &&
           (!node->text[0] || strcmp(node->text, "~") == 0 || strcasecmp(node->text, "null") == 0);
}

/* Offers each known key to `nearest`, if that is given. */
static bool is_known(const char *key, const char *const keys[],
                     const struct setting *const tables[], struct suggestion *nearest)
{
    for (; keys && *keys; keys++) {
        if (strcmp(*keys, key) == 0)
            return true;
        if (nearest)
            suggestion_offer(nearest, *keys);
    }
    for (; tables && *tables; tables++) {
        if (setting_find(*tables, key))
            return true;
        for (const struct setting *setting = *tables; nearest && setting->key; setting++)
            suggestion_offer(nearest, setting->key);
    }
    return false;
}

enum status node_check_keys(const struct node *map, const char *const keys[],
                            const struct setting *const tables[], struct error *error)
{
    for (size_t i = 0; i < map->count; i += 2) {
        const struct node *key = map->items[i];
        struct suggestion nearest = {.word = key->text};

        if (is_known(key->text, keys, tables, NULL))
            continue;
        /* YAML reads {rel: 0,001} as two entries. */
        if (strspn(key->text, "0123456789") && i > 0)
            return NODE_ERROR(
                key, error,
                "unknown key \"%s\"; if the comma before it is a decimal point, write \".\"",
                key->text);
        if (strpbrk(key->text, ":="))
            return NODE_ERROR(key, error, "unknown key \"%s\"; a key ends with a colon and a space",
                              key->text);
        is_known(key->text, keys, tables, &nearest);
        return NODE_ERROR(key, error, "unknown key \"%s\"; did you mean \"%s\"?", key->text,
                          nearest.best);
    }
    return STATUS_OK;
}

/* `at` begins the line at fault, which is number `line` from 0. */
static const char *likely_cause(const struct reading *reading, const char *at, size_t line)
{
    if (at[strspn(at, " -")] == '\t')
        return "; YAML is indented with spaces, and this line has a tab";
    if (strncmp(at, "```", 3) == 0)
        return "; remove the Markdown fence";
    if (strstr(reading->bytes, "\xC2\xA0"))
        return "; the file holds a no-break space, which YAML takes for text";
    if (memmem(at, strcspn(at, "\n"), "}/", 2))
        return BRACE_HINT;
    return line > 0 && line < 3 ? "; a title line must begin with \"#\"" : "";
}

static void describe_syntax_error(const struct reading *reading)
{
    const yaml_parser_t *parser = &reading->parser;
    const char *at = reading->bytes, *end = at + reading->size;
    bool is_encoding = parser->error == YAML_READER_ERROR;
    size_t line = 0;

    for (; at < end && (is_encoding ? at < reading->bytes + parser->problem_offset
                                    : line < parser->problem_mark.line);
         at++)
        line += *at == '\n';
    error_set(reading->error, CAUSE_SETUP, "%s:%zu: bad YAML: %s%s", reading->path, line + 1,
              parser->problem ? parser->problem : "out of memory",
              is_encoding ? "; save the file as UTF-8" : likely_cause(reading, at, line));
}

static enum status next_event(struct reading *reading, struct event *event)
{
    yaml_event_t raw;

    if (!yaml_parser_parse(&reading->parser, &raw)) {
        describe_syntax_error(reading);
        return STATUS_TROUBLE;
    }

    const yaml_char_t *anchor = NULL;
    struct node node = {
        .path = reading->path, .line = raw.start_mark.line + 1, .text = "", .weight = 1};
    bool has_nul = false;

    if (raw.type == YAML_SCALAR_EVENT) {
        anchor = raw.data.scalar.anchor;
        node.text = permanent_printf("%s", (const char *)raw.data.scalar.value);
        node.is_quoted = raw.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        has_nul = strlen(node.text) != raw.data.scalar.length;
    } else if (raw.type == YAML_SEQUENCE_START_EVENT) {
        anchor = raw.data.sequence_start.anchor;
        node.kind = NODE_LIST;
    } else if (raw.type == YAML_MAPPING_START_EVENT) {
        anchor = raw.data.mapping_start.anchor;
        node.kind = NODE_MAP;
    } else if (raw.type == YAML_ALIAS_EVENT) {
        anchor = raw.data.alias.anchor;
    }
    *event = (struct event){raw.type, anchor ? permanent_printf("%s", (const char *)anchor) : NULL,
                            memcpy(permanent_alloc(sizeof node), &node, sizeof node)};
    yaml_event_delete(&raw);
    return has_nul ? NODE_ERROR(&node, reading->error, "a value holds a NUL character") : STATUS_OK;
}

static enum status check_new_key(const struct node *map, const struct node *key,
                                 struct error *error)
{
    TRY(node_expect(key, NODE_SCALAR, "a key", error));
    if (node_get(map, key->text))
        return NODE_ERROR(key, error, "duplicate key \"%s\"; it is also on line %zu", key->text,
                          node_get(map, key->text)->line);
    if (map->count == (size_t)2 * MAX_KEYS)
        return NODE_ERROR(key, error, "there are more than the limit of %d keys here", MAX_KEYS);
    return STATUS_OK;
}

static enum status add_entry(struct node *map, const struct node *key, const struct node *value,
                             struct error *error)
{
    TRY(check_new_key(map, key, error));
    *PERMANENT_PUSH(map->items, map->count) = key;
    *PERMANENT_PUSH(map->items, map->count) = value;
    return STATUS_OK;
}

/* The map's own keys win over merged ones, and earlier merges over later ones. */
static enum status merge(struct node *map, const struct node *source, struct error *error)
{
    for (size_t i = 0; source->kind == NODE_LIST && i < source->count; i++) {
        TRY(node_expect(source->items[i], NODE_MAP, "<<", error));
        TRY(merge(map, source->items[i], error));
    }
    if (source->kind != NODE_LIST)
        TRY(node_expect(source, NODE_MAP, "<<", error));
    for (size_t i = 0; source->kind == NODE_MAP && i < source->count; i += 2)
        if (!node_get(map, source->items[i]->text))
            TRY(add_entry(map, source->items[i], source->items[i + 1], error));
    return STATUS_OK;
}

static enum status finish_map(struct node *map, struct error *error)
{
    const struct node listed = *map, *merged = NULL;

    map->count = 0;
    for (size_t i = 0; i + 1 < listed.count; i += 2) {
        if (strcmp(listed.items[i]->text, "<<") == 0 && !merged) {
            merged = listed.items[i + 1];
            continue;
        }
        TRY(check_new_key(map, listed.items[i], error));
        map->items[map->count++] = listed.items[i];
        map->items[map->count++] = listed.items[i + 1];
    }
    map->own_count = map->count;
    return merged ? merge(map, merged, error) : STATUS_OK;
}

static enum status resolve_alias(struct reading *reading, const struct event *alias,
                                 const struct node **node)
{
    for (size_t i = reading->anchor_count; i-- > 0;) {
        if (strcmp(reading->anchors[i].name, alias->anchor) == 0) {
            *node = reading->anchors[i].node;
            reading->nodes += (*node)->weight;
            return STATUS_OK;
        }
    }
    return NODE_ERROR(alias->node, reading->error,
                      "*%s names no earlier anchor; quote a pattern that begins with \"*\"",
                      alias->anchor);
}

static enum status build(struct reading *reading, const struct event *first, int depth,
                         const struct node **built)
{
    struct node *node = first->node;

    if (first->type == YAML_ALIAS_EVENT)
        return resolve_alias(reading, first, built);
    reading->nodes++;
    if (depth > MAX_DEPTH)
        return NODE_ERROR(node, reading->error, "the nesting is deeper than the limit of %d",
                          MAX_DEPTH);
    while (node->kind != NODE_SCALAR) {
        const struct node *child;
        struct event event;

        TRY(next_event(reading, &event));
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        TRY(build(reading, &event, depth + 1, &child));
        *PERMANENT_PUSH(node->items, node->count) = child;
        node->weight += child->weight;
        if (reading->nodes > MAX_NODES)
            return NODE_ERROR(
                event.node, reading->error,
                "with aliases written out, there are more than the limit of %d values", MAX_NODES);
    }
    if (node->kind == NODE_MAP)
        TRY(finish_map(node, reading->error));
    if (first->anchor && reading->anchor_count == MAX_ANCHORS)
        return NODE_ERROR(node, reading->error, "there are more than the limit of %d anchors",
                          MAX_ANCHORS);
    if (first->anchor)
        *PERMANENT_PUSH(reading->anchors, reading->anchor_count) =
            (struct anchor){first->anchor, node};
    *built = node;
    return STATUS_OK;
}

static enum status read_document(struct reading *reading, const struct node **root)
{
    struct event event = {0};

    *root = NULL;
    while (event.type != YAML_STREAM_END_EVENT) {
        TRY(next_event(reading, &event));
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        TRY(next_event(reading, &event));
        if (event.type == YAML_SCALAR_EVENT && !event.node->text[0])
            continue; /* A stray "---". */
        if (*root)
            return NODE_ERROR(event.node, reading->error, "a second YAML document begins here");
        TRY(build(reading, &event, 0, root));
    }
    return *root ? STATUS_OK : TROUBLE(reading->error, "%s: the file is empty", reading->path);
}

enum status yaml_read(const char *path, const struct node **root, struct error *error)
{
    struct reading reading = {.path = path, .error = error};
    char *bytes;

    if (input_load(path, MAX_FILE_BYTES, &bytes, &reading.size, error) != STATUS_OK)
        return STATUS_TROUBLE;
    reading.bytes = bytes;
    must(yaml_parser_initialize(&reading.parser) ? &reading : NULL);
    yaml_parser_set_input_string(&reading.parser, (const unsigned char *)bytes, reading.size);

    enum status status = read_document(&reading, root);
    yaml_parser_delete(&reading.parser);
    free(bytes);
    return status;
}
