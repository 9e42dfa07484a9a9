/*
 * Reads a Python pickle as plain data. Nothing is imported or called: a call is only recorded. The
 * opcodes are a fixed list, the globals are the caller's, and any other is refused by name.
 */
#ifndef READERS_BINARY_PICKLE_H
#define READERS_BINARY_PICKLE_H

#include "base/arena.h"
#include "readers/input/input.h"

enum pickled_kind {
    PICKLED_NONE,
    PICKLED_BOOL,
    PICKLED_INTEGER,
    PICKLED_FLOAT,
    PICKLED_STRING,
    PICKLED_GLOBAL, /* Its text is "module.name". */
    /* These have items. */
    PICKLED_TUPLE,
    PICKLED_LIST,
    PICKLED_DICT,       /* Keys and values in turn. An OrderedDict is one too. */
    PICKLED_CALL,       /* A global, and a tuple of arguments. */
    PICKLED_PERSISTENT, /* The id of something that is stored outside the pickle. */
};

/* An object may be reached by many paths, and may contain itself. */
struct pickled {
    enum pickled_kind kind;
    size_t count; /* Of its items, or of the bytes before the NUL that follows its text. */
    union {
        long double number; /* It holds any 64-bit integer exactly. */
        const char *text;
        struct pickled **items;
    };
};

/* The objects live in `arena`. */
enum status pickle_read(const struct input *input, bool (*allows_global)(const char *name),
                        struct arena *arena, const struct pickled **root, struct error *error);

/* Whether it is of this kind, a string or a global, and has this text. */
bool pickled_is(const struct pickled *object, enum pickled_kind kind, const char *text);

#endif
