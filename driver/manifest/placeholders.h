/* {name} and its like in a manifest's paths and commands. */
#ifndef DRIVER_MANIFEST_PLACEHOLDERS_H
#define DRIVER_MANIFEST_PLACEHOLDERS_H

#include "driver/manifest/yaml.h"

/* The shell finds each placeholder's value in the environment, under its key after this. */
#define PLACEHOLDER_PREFIX "SIMVERIFY_"

struct placeholder {
    const char *key, *value;
};

struct placeholders {
    struct placeholder *items; /* The first with a key wins. */
    size_t count;
    bool is_strict; /* An unknown {word} is an error rather than text. */
};

void placeholders_add(struct placeholders *placeholders, const char *key, const char *value);

/* Whether `text` could be a placeholder's or an environment variable's name. */
bool is_identifier(const char *text);

/* `*text` gets the scalar with the values in place. */
enum status placeholders_fill(const struct placeholders *placeholders, const struct node *scalar,
                              const char **text, struct error *error);

/* The same for shell code, which gets references to variables, so that it never parses a value. */
enum status placeholders_refer(const struct placeholders *placeholders, const struct node *scalar,
                               const char **text, struct error *error);

#endif
