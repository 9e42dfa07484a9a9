/* A YAML file as a tree of nodes that know their lines. Nodes are kept for the whole process. */
#ifndef DRIVER_MANIFEST_YAML_H
#define DRIVER_MANIFEST_YAML_H

#include "driver/options/settings.h"

enum node_kind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP
};

struct node {
    enum node_kind kind;
    bool is_quoted;
    const char *path;
    size_t line;
    const char *text;          /* Of a scalar; "" otherwise. */
    const struct node **items; /* A list's items, or a map's keys and values in turn. */
    size_t count;
    size_t own_count; /* Of a map: its items before those that a "<<" merged in. */
    size_t weight;    /* Nodes in all, with aliases written out. */
};

/* Keys are scalars, and unique. Aliases and "<<" merges are resolved. */
enum status yaml_read(const char *path, const struct node **root, struct error *error);

/* NULL if the key is absent. */
const struct node *node_get(const struct node *map, const char *key);
const struct node *node_get_own(const struct node *map, const char *key); /* Or only merged in. */

/* Sets a message that begins with the node's file and line. */
#define NODE_ERROR(node, error, ...)                                                               \
    (error_set(error, CAUSE_SETUP, __VA_ARGS__), node_blame(node, error),                          \
     (enum status)STATUS_TROUBLE)
void node_blame(const struct node *node, struct error *error);

/* `what` names the node in the message. */
enum status node_expect(const struct node *node, enum node_kind kind, const char *what,
                        struct error *error);

/* The same for a single value that is not empty. */
enum status node_expect_text(const struct node *node, const char *what, struct error *error);

/* The same for a path, in which "~" and "null" would not mean what they seem to. */
enum status node_expect_path(const struct node *node, const char *what, struct error *error);

/* Whether it is one of YAML's ways to write no value. */
bool node_is_null(const struct node *node);

/* Fails unless the map's keys are all in `keys` or `tables`. Both lists end with NULL. */
enum status node_check_keys(const struct node *map, const char *const keys[],
                            const struct setting *const tables[], struct error *error);

#endif
