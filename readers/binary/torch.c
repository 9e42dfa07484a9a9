/*
 * What torch.save writes: a zip archive with a pickle, data.pkl, and a member for each storage.
 * Every tensor, number and string in the pickle is a field, named by the keys that lead to it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/binary/torch_tensor.h"

enum {
    MAX_NESTING = 64,
    NAME_SIZE = 1024,
    /* A pickle can refer to one object many times, so these bound what it unfolds to. */
    MAX_OBJECTS = 1000000,
    MAX_UNFOLDED_BYTES = 256 << 20,
    FREE_VALUES = 1 << 30,
    VALUES_A_BYTE = 64,
};

struct walk {
    struct torch_archive archive;
    size_t objects, unfolded_bytes;
    char name[NAME_SIZE]; /* Of the object in hand. */
};

static enum status add_object(struct walk *walk, const struct pickled *object, int depth);

static const char *field_name(const struct walk *walk)
{
    return walk->name[0] ? walk->name : "values";
}

static enum status refuse(const struct walk *walk, const char *problem)
{
    return BAD_DATA(walk->archive.error, "%s: \"%.200s\" %s", walk->archive.source->path,
                    field_name(walk), problem);
}

static enum status spend(struct walk *walk, size_t bytes)
{
    walk->unfolded_bytes += bytes;
    return walk->unfolded_bytes <= MAX_UNFOLDED_BYTES
               ? STATUS_OK
               : refuse(walk, "is past the limit of 256 MiB of names and plain values");
}

static enum status add_string(struct walk *walk, const char *kind, const char *text, size_t size)
{
    TRY(spend(walk, size));
    return stored_add_string(walk->archive.source, (struct field){field_name(walk), kind},
                             (struct bytes){text, size}, walk->archive.error);
}

/* The type that holds a plain number, or DTYPE_BYTES for anything else. */
static enum dtype type_of(const struct pickled *object)
{
    if (object->kind == PICKLED_INTEGER)
        return object->number > INT64_MAX ? DTYPE_U64 : DTYPE_I64;
    return object->kind == PICKLED_FLOAT  ? DTYPE_F64
           : object->kind == PICKLED_BOOL ? DTYPE_U8
                                          : DTYPE_BYTES;
}

static bool holds_numbers_of_one_type(const struct pickled *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (type_of(list->items[i]) != type_of(list->items[0]))
            return false;
    return list->count && type_of(list->items[0]) != DTYPE_BYTES;
}

/* With rank 0, there is one number. */
static enum status add_numbers(struct walk *walk, const struct pickled *const *numbers,
                               uint64_t count, int rank, bool is_complex)
{
    struct field field = {.name = field_name(walk),
                          .shape = {rank, &count, count},
                          .type = type_of(numbers[0]),
                          .exact = numbers[0]->kind == PICKLED_BOOL,
                          .is_complex = is_complex};
    size_t size = dtypes[field.type].size;

    TRY(spend(walk, count * sizeof(double)));

    char *values = malloc(count * size);
    if (!values)
        return NO_MEMORY(walk->archive.error);
    for (size_t i = 0; i < count; i++) {
        long double number = numbers[i]->number;

        if (field.type == DTYPE_F64)
            memcpy(values + i * size, &(double){(double)number}, size);
        else
            memcpy(values + i * size,
                   &(uint64_t){number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number}, size);
    }

    enum status status =
        stored_add_numbers(walk->archive.source, field, values, walk->archive.error);
    free(values);
    return status;
}

static enum status add_child(struct walk *walk, const struct pickled *key,
                             const struct pickled *child, int depth)
{
    size_t length = strlen(walk->name), room = NAME_SIZE - length;
    const char *divider = length ? "." : "";
    int added;

    if (key->kind == PICKLED_INTEGER)
        added = snprintf(walk->name + length, room, "%s%.0Lf", divider, key->number);
    else if (key->kind == PICKLED_STRING && key->count && strlen(key->text) == key->count)
        added = snprintf(walk->name + length, room, "%s%s", divider, key->text);
    else
        return refuse(walk, "has a key that is neither a name nor an integer");
    if ((size_t)added >= room)
        return refuse(walk, "has a name over the limit of 1,023 bytes");
    TRY(add_object(walk, child, depth + 1));
    walk->name[length] = '\0';
    return STATUS_OK;
}

static enum status add_container(struct walk *walk, const struct pickled *container, int depth)
{
    struct pickled **items = container->items;
    bool is_dict = container->kind == PICKLED_DICT;

    /* It has no values, but one side must not lack it. */
    if (container->count == 0)
        return stored_add(walk->archive.source,
                          (struct field){field_name(walk), is_dict ? "empty dict" : "empty list",
                                         .type = DTYPE_BYTES, .is_container = true},
                          &(struct stored){0}, walk->archive.error);
    if (!is_dict && holds_numbers_of_one_type(container))
        return add_numbers(walk, (const struct pickled *const *)items, container->count, 1, false);
    for (size_t i = 0; i < container->count; i += 1U + is_dict) {
        const struct pickled position = {PICKLED_INTEGER, .number = i};

        TRY(add_child(walk, is_dict ? items[i] : &position, items[i + is_dict], depth));
    }
    return STATUS_OK;
}

enum callee {
    TENSOR,
    TENSOR_WITH_DTYPE,
    WRAPPER, /* Its first argument is all that it holds. */
    COMPLEX_NUMBER,
    UNKNOWN
};

static enum callee find_callee(const char *global)
{
    static const struct {
        const char *global;
        enum callee callee;
    } known[] = {
        {"torch._utils._rebuild_tensor_v2", TENSOR},
        {"torch._utils._rebuild_tensor_v3", TENSOR_WITH_DTYPE},
        {"torch._utils._rebuild_parameter", WRAPPER},
        {"torch.Size", WRAPPER},
        {"__builtin__.complex", COMPLEX_NUMBER},
        {"builtins.complex", COMPLEX_NUMBER},
    };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(global, known[i].global) == 0)
            return known[i].callee;
    return UNKNOWN;
}

static bool allows_global(const char *global)
{
    return find_callee(global) != UNKNOWN || torch_is_type(global);
}

static enum status add_call(struct walk *walk, const struct pickled *call, int depth)
{
    enum callee callee = find_callee(call->items[0]->text);
    const struct pickled *arguments = call->items[1];

    if (callee == TENSOR || callee == TENSOR_WITH_DTYPE)
        return torch_add_tensor(&walk->archive, field_name(walk), arguments, callee != TENSOR);
    if (callee == WRAPPER && arguments->count)
        return add_object(walk, arguments->items[0], depth + 1);
    if (callee == COMPLEX_NUMBER && arguments->count == 2 && holds_numbers_of_one_type(arguments))
        return add_numbers(walk, (const struct pickled *const *)arguments->items, 2, 1, true);
    return refuse(walk, "is made by a call that is not supported");
}

static enum status add_object(struct walk *walk, const struct pickled *object, int depth)
{
    if (depth > MAX_NESTING)
        return refuse(walk, "holds itself, or is nested deeper than the limit of 64");
    if (++walk->objects > MAX_OBJECTS)
        return refuse(walk, "is past the limit of 1,000,000 objects");
    TRY(spend(walk, strlen(walk->name)));
    switch (object->kind) {
    case PICKLED_NONE:
        return add_string(walk, "None", "None", strlen("None"));
    case PICKLED_BOOL:
    case PICKLED_INTEGER:
    case PICKLED_FLOAT:
        return add_numbers(walk, &object, 1, 0, false);
    case PICKLED_STRING:
    case PICKLED_GLOBAL:
        return add_string(walk, "string", object->text, object->count);
    case PICKLED_TUPLE:
    case PICKLED_LIST:
    case PICKLED_DICT:
        return add_container(walk, object, depth);
    case PICKLED_CALL:
        return add_call(walk, object, depth);
    default:
        return refuse(walk, "is a storage outside any tensor, which is not supported");
    }
}

static enum status index_members(struct torch_archive *archive)
{
    for (size_t i = 0; i < archive->zip.count; i++) {
        const struct zip_member *member = &archive->zip.members[i];
        const char *slash = strchr(member->name, '/'), *name = slash ? slash + 1 : member->name;
        const void **slot = map_slot(&archive->members, name, strlen(name));

        if (!slot)
            return NO_MEMORY(archive->error);
        if (*slot)
            return BAD_DATA(archive->error, "%s: the archive has two members \"%s\"",
                            archive->source->path, name);
        *slot = member;
        /* Deflate shrinks by about a thousand at most. */
        archive->values_left += VALUES_A_BYTE * min_u64(member->size, 1100 * member->packed_size);
    }
    return STATUS_OK;
}

/* Files from before PyTorch 2.1 do not say, and are little-endian. */
static enum status find_byte_order(struct torch_archive *archive)
{
    struct zip_member *member;
    char order[8] = "";

    TRY(torch_find_member(archive, "byteorder", &member));
    if (!member)
        return STATUS_OK;
    TRY(input_read(&member->contents, 0, order, min_u64(member->size, sizeof order - 1),
                   archive->error));
    archive->big_endian = strcmp(order, "big") == 0;
    if (!archive->big_endian && strcmp(order, "little") != 0)
        return BAD_DATA(archive->error, "%s: expected the byte order little or big, found \"%s\"",
                        archive->source->path, order);
    return STATUS_OK;
}

static enum status add_fields(struct walk *walk, struct arena *scratch, struct error *error)
{
    struct torch_archive *archive = &walk->archive;
    struct zip_member *pickle;
    const struct pickled *root;

    TRY(zip_list(&archive->zip, scratch, error));
    TRY(index_members(archive));
    TRY(find_byte_order(archive));
    TRY(torch_find_member(archive, "data.pkl", &pickle));
    if (!pickle)
        return BAD_DATA(error, "%s: the archive has no data.pkl, so torch.save did not write it",
                        archive->source->path);
    TRY(pickle_read(&pickle->contents, allows_global, scratch, &root, error));
    TRY(add_object(walk, root, 0));
    return source_check_names(archive->source, error);
}

static enum status open_torch(struct input *input, const struct read_options *options,
                              struct source **source, struct error *error)
{
    struct input_source *opened;
    struct arena scratch = {0};

    (void)options;
    TRY(stored_open(input, &opened, source, error));

    struct walk walk = {
        {*source, {&opened->file, &opened->spool}, .values_left = FREE_VALUES, .error = error}};
    enum status status = add_fields(&walk, &scratch, error);
    map_clear(&walk.archive.members);
    arena_clear(&scratch);
    return status;
}

const struct reader torch_reader = {
    .name = "torch",
    .summary = "tensors and plain values from torch.save; known by its signature",
    .open = open_torch,
};
