/* NumPy's .npy: a signature, a header that is a Python dict literal, then the array. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/binary/layout.h"
#include "readers/binary/raw.h"

#define SIGNATURE "\x93NUMPY"

enum {
    MAX_HEADER_BYTES = 256 << 10,
    MAX_NESTING = 16,
    MAX_MEMBERS = 4096,
    NAME_SIZE = 256
};

/* The array's element, or one member of its records. */
struct member {
    char name[NAME_SIZE];
    struct raw_type type;
    bool is_bool;
    uint64_t offset;
    struct dimensions dimensions;
};

struct header {
    const char *path, *at;
    const char *named_type;
    bool *used_type;
    struct error *error;
    struct member *members;
    size_t member_count;
    uint64_t item_bytes;
    struct dimensions dimensions;
    bool fortran_order, has_records;
};

static enum status expected(const struct header *header, const char *what)
{
    return BAD_DATA(header->error, "%s: bad .npy header: expected %s, found \"%.20s\"",
                    header->path, what, header->at);
}

static bool take(struct header *header, const char *token)
{
    header->at += strspn(header->at, " \t\r\n");
    if (strncmp(header->at, token, strlen(token)) != 0)
        return false;
    header->at += strlen(token);
    return true;
}

/* After an item: whether another follows before `close`, which is left in place. */
static bool more_items(struct header *header, char close)
{
    return take(header, ",") && take(header, "") && *header->at != close;
}

static enum status parse_string(struct header *header, char text[NAME_SIZE])
{
    if (!take(header, "'") && !take(header, "\""))
        return expected(header, "a quoted string");

    const char *end = strchr(header->at, header->at[-1]);
    if (!end || end - header->at >= NAME_SIZE)
        return expected(header, "a string of under 256 bytes");
    snprintf(text, NAME_SIZE, "%.*s", (int)(end - header->at), header->at);
    header->at = end + 1;
    return STATUS_OK;
}

static enum status parse_shape(struct header *header, struct dimensions *dimensions)
{
    if (!take(header, "("))
        return expected(header, "a shape");
    for (bool more = take(header, "") && *header->at != ')'; more; more = more_items(header, ')')) {
        char *end;

        if (!isdigit((unsigned char)*header->at) || dimensions->rank == MAX_RANK - 1)
            return expected(header, "one of at most 39 dimensions");
        dimensions->dims[dimensions->rank++] = strtoull(header->at, &end, 10);
        header->at = end + (*end == 'L'); /* Python 2 marks its long integers. */
    }
    return take(header, ")") ? STATUS_OK : expected(header, "\")\"");
}

/* bfloat16 and the 8-bit floats are saved as "V2", "V1" or "f1", which says only their size. */
static enum status name_anonymous(const struct header *header, const char *code, uint64_t size,
                                  struct raw_type *type)
{
    if (!header->named_type)
        return BAD_DATA(header->error,
                        "%s: the .npy type \"%s\" is anonymous; name it with --type, "
                        "for example bf16, e4m3fn or e5m2",
                        header->path, code);
    *header->used_type = true;
    TRY(raw_type_parse(header->named_type, type, header->error));
    if (dtypes[type->type].size << type->is_complex != size)
        return BAD_DATA(header->error, "%s: the .npy type \"%s\" has another size than %s",
                        header->path, code, header->named_type);
    return STATUS_OK;
}

static enum status parse_type(const struct header *header, const char *code, struct member *member,
                              uint64_t *size)
{
    const char *kind = code + (code[0] && strchr("<>|=", code[0]));
    char name[32], *end = NULL;

    *size = kind[0] && isdigit((unsigned char)kind[1]) ? strtoull(kind + 1, &end, 10) : 0;
    member->type.big_endian = code[0] == '>';
    member->is_bool = kind[0] == 'b';
    if (end && !*end && *size <= UINT32_MAX) {
        if (kind[0] == 'V' && !member->name[0]) /* Padding between members. */
            return STATUS_OK;
        if (kind[0] == 'V' || strcmp(kind, "f1") == 0)
            return name_anonymous(header, code, *size, &member->type);
        snprintf(name, sizeof name, "%c%" PRIu64, member->is_bool ? 'u' : kind[0], 8 * *size);
        if (islower((unsigned char)kind[0]) &&
            dtype_find(name, &member->type.type, &member->type.is_complex))
            return STATUS_OK;
    }
    return BAD_DATA(header->error, "%s: the .npy type \"%s\" is %s", header->path, code,
                    kind[0] == 'O' ? "pickled objects, which are never loaded"
                                   : "not a number of up to 64 bits a part");
}

static enum status add_member(struct header *header, struct member *member, uint64_t size)
{
    struct shape shape;

    if (!shape_init(&shape, member->dimensions.rank, member->dimensions.dims) ||
        shape.count > UINT32_MAX || header->member_count == MAX_MEMBERS)
        return expected(header, "at most 4096 members, each of under 2^32 values");
    member->offset = header->item_bytes;
    header->item_bytes += size * shape.count;
    if (header->item_bytes > UINT64_MAX / 2 || (size * shape.count) >> 63)
        return expected(header, "a smaller record");
    if (!member->name[0])
        return STATUS_OK;
    for (size_t i = 0; i < header->member_count; i++)
        if (strcmp(header->members[i].name, member->name) == 0)
            return expected(header, "members with different names");

    struct member *members =
        reallocarray(header->members, header->member_count + 1, sizeof *members);
    if (!members)
        return NO_MEMORY(header->error);
    header->members = members;
    members[header->member_count++] = *member;
    return STATUS_OK;
}

static enum status parse_members(struct header *header, const char *parent, int depth);

/* Parses a type code, or a list of members, for the element or member called `name`. */
static enum status parse_descr(struct header *header, const char *name, int depth)
{
    struct member member = {0};
    char code[NAME_SIZE];
    uint64_t size;

    if (take(header, "["))
        return parse_members(header, depth ? name : "", depth + 1);
    snprintf(member.name, sizeof member.name, "%s", name);
    TRY(parse_string(header, code));
    TRY(parse_type(header, code, &member, &size));
    if (!name[0] && code[1] != 'V')
        return expected(header, "a name for each member");
    if (depth && more_items(header, ')'))
        TRY(parse_shape(header, &member.dimensions));
    return add_member(header, &member, size);
}

static enum status parse_members(struct header *header, const char *parent, int depth)
{
    header->has_records = true;
    if (depth > MAX_NESTING)
        return expected(header, "records nested at most 16 deep");
    do {
        char own[NAME_SIZE], name[NAME_SIZE] = "";

        if (!take(header, "("))
            return expected(header, "a member");
        TRY(parse_string(header, own));
        if (own[0])
            append(name, sizeof name, "%s%s%s", parent, parent[0] ? "." : "", own);
        if (!take(header, ","))
            return expected(header, "\",\"");
        TRY(parse_descr(header, name, depth));
        if (!take(header, ")"))
            return expected(header, "\")\" (arrays of nested records are not supported)");
    } while (more_items(header, ']'));
    return take(header, "]") ? STATUS_OK : expected(header, "\"]\"");
}

static enum status parse_dict(struct header *header)
{
    bool has_descr = false, has_order = false, has_shape = false;

    if (!take(header, "{"))
        return expected(header, "\"{\"");
    do {
        char key[NAME_SIZE];

        TRY(parse_string(header, key));
        if (!take(header, ":"))
            return expected(header, "\":\"");
        if (strcmp(key, "descr") == 0 && !has_descr) {
            has_descr = true;
            TRY(parse_descr(header, "values", 0));
        } else if (strcmp(key, "shape") == 0 && !has_shape) {
            has_shape = true;
            TRY(parse_shape(header, &header->dimensions));
        } else if (strcmp(key, "fortran_order") == 0 && !has_order) {
            header->fortran_order = take(header, "True");
            has_order = header->fortran_order || take(header, "False");
        } else {
            return expected(header, "the keys descr, fortran_order and shape, once each");
        }
    } while (more_items(header, '}'));
    if (!has_descr || !has_order || !has_shape || !take(header, "}") || !take(header, "") ||
        *header->at)
        return expected(header, "descr, fortran_order and shape, then the end");
    return STATUS_OK;
}

static enum status add_field(const struct header *header, const struct member *member,
                             uint64_t data_offset, struct source *source)
{
    struct dimensions all = header->dimensions;
    struct field field = {.name = member->name,
                          .type = member->type.type,
                          .exact = member->is_bool,
                          .is_complex = member->type.is_complex};
    struct stored stored = {.offset = data_offset + member->offset,
                            .run = 1 + field.is_complex,
                            .record_bytes = header->has_records ? header->item_bytes : 0,
                            .big_endian = member->type.big_endian,
                            .column_major = header->fortran_order && all.rank > 1};

    if (all.rank + member->dimensions.rank >= MAX_RANK ||
        (stored.column_major && member->dimensions.rank))
        return BAD_DATA(header->error,
                        "%s: the array member \"%s\" needs C order and at most 39 dimensions",
                        header->path, member->name);
    for (int axis = 0; axis < member->dimensions.rank; axis++) {
        all.dims[all.rank++] = member->dimensions.dims[axis];
        stored.run *= member->dimensions.dims[axis];
    }
    if (field.is_complex)
        all.dims[all.rank++] = 2;
    shape_init(&field.shape, all.rank, all.dims);
    return stored_add(source, field, &stored, header->error);
}

static enum status add_fields(const struct header *header, uint64_t data_offset,
                              struct input_source *opened)
{
    uint64_t bytes, held = opened->file.size - data_offset;
    struct shape shape;

    if (!shape_init(&shape, header->dimensions.rank, header->dimensions.dims) ||
        __builtin_mul_overflow(shape.count, header->item_bytes, &bytes))
        return BAD_DATA(header->error, "%s: the .npy shape is larger than any file", header->path);
    if (bytes != held)
        return BAD_DATA(header->error,
                        "%s: the file is too %s: its header promises %" PRIu64
                        " bytes at offset %" PRIu64 ", but it holds %" PRIu64,
                        header->path, held < bytes ? "short" : "long", bytes, data_offset, held);
    for (size_t i = 0; i < header->member_count; i++)
        TRY(add_field(header, &header->members[i], data_offset, &opened->source));
    return STATUS_OK;
}

static bool has_signature(const struct input *file)
{
    char start[sizeof SIGNATURE - 1];
    struct error ignored;

    return input_read(file, 0, start, sizeof start, &ignored) == STATUS_OK &&
           memcmp(start, SIGNATURE, sizeof start) == 0;
}

static enum status read_header(struct input_source *opened, char **text, uint64_t *data_offset,
                               struct error *error)
{
    const struct input *file = &opened->file;
    uint32_t length = 0;
    uint8_t version;

    if (!has_signature(file))
        return BAD_DATA(error, "%s: the file does not begin with the .npy signature", file->path);
    TRY(input_read(file, 6, &version, 1, error));
    if (version < 1 || version > 3)
        return BAD_DATA(error, "%s: expected .npy version 1 to 3, found %d", file->path, version);

    size_t length_bytes = version == 1 ? 2 : 4;
    TRY(input_read(file, 8, &length, length_bytes, error));
    *data_offset = 8 + length_bytes + length;
    if (length > MAX_HEADER_BYTES || *data_offset > file->size)
        return BAD_DATA(error, "%s: the .npy header claims %" PRIu32 " bytes, more than %s",
                        file->path, length,
                        length > MAX_HEADER_BYTES ? "the limit of 256 KiB" : "the file holds");
    *text = arena_alloc(&opened->source.arena, length + 1);
    return *text ? input_read(file, 8 + length_bytes, *text, length, error) : NO_MEMORY(error);
}

static enum status open_npy(struct input *file, const struct read_options *options,
                            struct source **source, struct error *error)
{
    struct input_source *opened = input_source_new(sizeof *opened, &stored_ops, file);
    uint64_t data_offset;
    char *text;

    if (!opened)
        return NO_MEMORY(error);
    *source = &opened->source;
    TRY(read_header(opened, &text, &data_offset, error));

    struct header header = {opened->file.path, text, options->type, &opened->source.used_type,
                            .error = error};
    enum status status = parse_dict(&header);
    if (status == STATUS_OK)
        status = add_fields(&header, data_offset, opened);
    free(header.members);
    return status;
}

const struct reader npy_reader = {
    .name = "npy",
    .summary = "a NumPy array; known by its signature",
    .open = open_npy,
};
