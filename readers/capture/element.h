/* What a buffer is an array of: a number, a vector, or a structure of those. */
#ifndef READERS_CAPTURE_ELEMENT_H
#define READERS_CAPTURE_ELEMENT_H

#include <stdint.h>

#include "base/capture_format.h"
#include "base/status.h"
#include "compare/model/dtype.h"

enum {
    MAX_MEMBERS = 32,
    MAX_MEMBER_RANK = 4,
    MEMBER_NAME_SIZE = 64
};

/* Numbers of one type, side by side. */
struct member {
    char name[MEMBER_NAME_SIZE]; /* "" if it is the whole element. */
    enum dtype type;
    int rank;
    uint64_t offset, count, dims[MAX_MEMBER_RANK];
};

struct element {
    uint64_t size, alignment;
    bool is_unknown; /* It stands in for a type that we could not work out, and is exact. */
    size_t member_count;
    struct member members[MAX_MEMBERS];
};

extern const struct element unknown_bytes;

struct element element_of(enum dtype type);
bool element_equal(const struct element *element, const struct element *other);

/* Each of these is false if the result is beyond what an element can describe. */
bool element_make_array(struct element *element, uint64_t count);
bool element_add_member(struct element *structure, const char *name, const struct element *member);

/* Pads a structure, which begins zeroed, as a compiler does. */
void element_end_structure(struct element *structure);

/* A type of the language's own, such as "unsigned int", "float4" or "__half". */
bool element_of_builtin(const char *name, enum capture_language language, struct element *element);

/* A user's type, or the types of a structure's members: "f32", or "i32,f32,f32". */
enum status element_parse(const char *text, struct element *element, struct error *error);

/*
 * Looks up a name such as "real" or "struct particle" in OpenCL C source. False unless we are sure:
 * the source is not preprocessed, so each name on the way must have one plain definition.
 */
bool opencl_type(const char *source, const char *name, struct element *element);

#endif
