/*
 * The only code that reads or writes JSON. A schema lists a struct's members with their keys, once,
 * and serves both ways: for reports and stored files, and for results that cross between processes.
 *
 *     #define OWNER struct point
 *     SCHEMA(point_schema, {VALUE("x", x)}, {VALUE("label", label), OPTIONAL});
 *     #undef OWNER
 *
 * The member's C type decides its JSON type. NULL strings and pointers are left out.
 */
#ifndef DRIVER_RESULT_SCHEMA_H
#define DRIVER_RESULT_SCHEMA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/status.h"
#include "base/strings.h"

/* The "version" of every document. */
enum {
    DOCUMENT_VERSION = 1
};

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): it is a type. */                       \
        size_t count;                                                                              \
    }

struct counts {
    uint64_t *items;
    size_t count;
};

enum member_kind {
    MEMBER_TEXT,
    MEMBER_FLAG,
    MEMBER_INT,
    MEMBER_INT64,
    MEMBER_COUNT,
    MEMBER_REAL, /* One that is not finite is the string "inf", "-inf" or "nan". */
    MEMBER_TEXTS,
    MEMBER_COUNTS,
    MEMBER_WORD,    /* An enum, by its name. */
    MEMBER_PART,    /* A struct inside this one. */
    MEMBER_POINTER, /* A pointer to a struct. */
    MEMBER_LIST,    /* A LIST_OF structs. */
    MEMBER_MAP      /* The same as an object. Each struct begins with its key, a string. */
};

struct member {
    const char *key;
    enum member_kind kind;
    size_t offset;
    const struct schema *schema;
    const char *const *words;
    size_t word_count;
    bool is_optional, is_required, is_path, is_detail;
    size_t condition; /* One more than the offset of the bool that says whether it is there. */
};

struct schema {
    size_t size;
    const struct member *members; /* Ends with a zeroed one. */
};

/* clang-format off */
#define KIND_OF(member) _Generic(((OWNER *)0)->member, \
    const char *: MEMBER_TEXT, bool: MEMBER_FLAG, int: MEMBER_INT, int64_t: MEMBER_INT64, \
    uint64_t: MEMBER_COUNT, double: MEMBER_REAL, struct strings: MEMBER_TEXTS, \
    struct counts: MEMBER_COUNTS)
#define SCHEMA(name, ...) \
    const struct schema name = {sizeof(OWNER), (const struct member[]){__VA_ARGS__, {0}}}
/* clang-format on */

#define VALUE(key, member) key, KIND_OF(member), offsetof(OWNER, member)
#define WORD(key, member, names, count)                                                            \
    key, MEMBER_WORD, offsetof(OWNER, member), NULL, names, count
#define PART(key, member, schema) key, MEMBER_PART, offsetof(OWNER, member), &(schema)
#define POINTER(key, member, schema) key, MEMBER_POINTER, offsetof(OWNER, member), &(schema)
#define LIST(key, member, schema) key, MEMBER_LIST, offsetof(OWNER, member), &(schema)
#define MAP(key, member, schema) key, MEMBER_MAP, offsetof(OWNER, member), &(schema)

#define OPTIONAL .is_optional = true /* It is left out when it is zero, false or empty. */
#define REQUIRED .is_required = true /* A document without it is refused. */
#define IS_PATH .is_path = true      /* It is opened again, so it keeps its bytes: \ is doubled. */
#define DETAIL .is_detail = true     /* document_load_brief may leave it zero. */
/* It is written only if the flag is set, and reading it sets the flag. */
#define ONLY_IF(flag) .condition = (offsetof(OWNER, flag) + 1)

/* Writes the struct as a document, with "version" first. Invalid UTF-8 becomes \xNN. */
void document_write(FILE *out, const struct schema *schema, const void *object);

/* The same to a file, atomically. */
enum status document_save(const char *path, const struct schema *schema, const void *object,
                          struct error *error);

/* Fill in a zeroed struct, from permanent memory. `what` names the file's kind in messages. */
enum status document_parse(const char *bytes, size_t size, const struct schema *schema,
                           void *object, struct error *error);
enum status document_load(const char *path, const char *what, const struct schema *schema,
                          void *object, struct error *error);
enum status document_load_brief(const char *path, const char *what, const struct schema *schema,
                                void *object, struct error *error);

/* Writes a JSON string, which is a YAML one too. */
void put_quoted(FILE *out, const char *text);

#endif
