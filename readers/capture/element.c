#include "readers/capture/element.h"

#include <stdio.h>
#include <stdlib.h>

#include "compare/model/shape.h"

#define MAX_ELEMENT_SIZE (UINT64_C(1) << 40)

const struct element unknown_bytes = {1, 1, true, 1, {{.type = DTYPE_U8, .count = 1}}};

/* The names that a demangler or an OpenCL compiler gives. A vector is one with its length added. */
static const struct {
    const char *name;
    enum dtype type;
} builtins[] = {
    {"bool", DTYPE_U8},
    {"char", DTYPE_I8},
    {"signed char", DTYPE_I8},
    {"uchar", DTYPE_U8},
    {"unsigned char", DTYPE_U8},
    {"short", DTYPE_I16},
    {"ushort", DTYPE_U16},
    {"unsigned short", DTYPE_U16},
    {"int", DTYPE_I32},
    {"uint", DTYPE_U32},
    {"unsigned", DTYPE_U32},
    {"unsigned int", DTYPE_U32},
    {"long", DTYPE_I64},
    {"long long", DTYPE_I64},
    {"longlong", DTYPE_I64},
    {"ulong", DTYPE_U64},
    {"ulonglong", DTYPE_U64},
    {"unsigned long", DTYPE_U64},
    {"unsigned long long", DTYPE_U64},
    {"half", DTYPE_F16},
    {"__half", DTYPE_F16},
    {"__nv_bfloat16", DTYPE_BF16},
    {"float", DTYPE_F32},
    {"double", DTYPE_F64},
};

struct element element_of(enum dtype type)
{
    return (struct element){
        dtypes[type].size, dtypes[type].size, false, 1, {{.type = type, .count = 1}}};
}

bool element_equal(const struct element *element, const struct element *other)
{
    bool is_equal = element->size == other->size && element->is_unknown == other->is_unknown &&
                    element->member_count == other->member_count;

    for (size_t i = 0; is_equal && i < element->member_count; i++)
        is_equal = element->members[i].type == other->members[i].type &&
                   element->members[i].offset == other->members[i].offset &&
                   element->members[i].count == other->members[i].count;
    return is_equal;
}

bool element_make_array(struct element *element, uint64_t count)
{
    struct member *member = element->members;

    if (element->size != member->count * dtypes[member->type].size ||
        member->rank == MAX_MEMBER_RANK || count == 0 || count > MAX_ELEMENT_SIZE / element->size)
        return false;
    memmove(member->dims + 1, member->dims, (size_t)member->rank++ * sizeof *member->dims);
    member->dims[0] = count;
    member->count *= count;
    element->size *= count;
    return true;
}

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

bool element_add_member(struct element *structure, const char *name, const struct element *member)
{
    uint64_t offset = round_up(structure->size, member->alignment);

    if (structure->member_count + member->member_count > MAX_MEMBERS || offset > MAX_ELEMENT_SIZE)
        return false;
    for (size_t i = 0; i < member->member_count; i++) {
        const char *inner = member->members[i].name;
        struct member *added = &structure->members[structure->member_count++];

        *added = member->members[i];
        added->offset += offset;
        if (snprintf(added->name, MEMBER_NAME_SIZE, "%s%s%s", name, inner[0] ? "." : "", inner) >=
            MEMBER_NAME_SIZE)
            return false;
    }
    structure->size = offset + member->size;
    structure->alignment = max_u64(structure->alignment, member->alignment);
    return true;
}

void element_end_structure(struct element *structure)
{
    structure->size = round_up(structure->size, structure->alignment);
}

bool element_of_builtin(const char *name, enum capture_language language, struct element *element)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        size_t length = strlen(builtins[i].name);
        char *end;

        if (strncmp(name, builtins[i].name, length) != 0 || name[length] == ' ')
            continue;

        unsigned long count = strtoul(name + length, &end, 10);
        if (*end || (name[length] && (count == 0 || count > 16 || (count > 4 && count % 8))))
            continue;
        *element = element_of(builtins[i].type);
        if (count > 1)
            element_make_array(element, count);
        /* OpenCL aligns a vector to its size, and gives one of three the room of four. */
        if (language == CAPTURE_OPENCL_C && count > 1)
            element->alignment = element->size = (count + (count == 3)) * element->alignment;
        return true;
    }
    return false;
}

enum status element_parse(const char *text, struct element *element, struct error *error)
{
    *element = (struct element){0};
    for (const char *at = text;; at++) {
        size_t length = strcspn(at, ",");
        char word[MEMBER_NAME_SIZE], name[MEMBER_NAME_SIZE] = "";
        enum dtype type = DTYPE_U8;
        bool is_complex = false;

        snprintf(word, sizeof word, "%.*s", (int)length, at);
        if (strchr(text, ','))
            snprintf(name, sizeof name, "%zu", element->member_count);

        bool is_valid = dtype_find(word + strspn(word, " "), &type, &is_complex);
        struct element member = element_of(type);
        if (!is_valid || (is_complex && !element_make_array(&member, 2)) ||
            !element_add_member(element, name, &member))
            return TROUBLE(
                error, "expected a type such as f32, or up to %d as in i32,f32,f32; found \"%s\"",
                MAX_MEMBERS, text);
        at += length;
        if (!*at)
            break;
    }
    element_end_structure(element);
    return STATUS_OK;
}
