#include "readers/binary/npy_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "\x93NUMPY"

enum {
    MAX_HEADER_BYTES = 256 << 10,
    MAX_NESTING = 16,
    MAX_MEMBERS = 4096,
};

struct parser {
    struct npy_header *header;
    const char *at;
    bool is_latin1;
    struct error *error;
};

static enum status expected(const struct parser *parser, const char *what)
{
    return BAD_DATA(parser->error, "%s: bad .npy header: expected %s, found \"%.20s\"",
                    parser->header->label, what, parser->at);
}

static enum status unsupported(const struct parser *parser, const char *what)
{
    return BAD_DATA(parser->error, "%s: the .npy header has %s, which is not supported",
                    parser->header->label, what);
}

static bool take(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    if (strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static enum status require(struct parser *parser, const char *token)
{
    return take(parser, token) ? STATUS_OK : expected(parser, token);
}

/* After an item: whether another follows before `close`, which is left in place. */
static bool more_items(struct parser *parser, char close)
{
    return take(parser, ",") && take(parser, "") && *parser->at != close;
}

static enum status parse_string(struct parser *parser, char text[NPY_NAME_SIZE])
{
    size_t length = 0;

    take(parser, "u"); /* Python 2 marks its Unicode strings. */
    if (!take(parser, "'") && !take(parser, "\""))
        return expected(parser, "a quoted string");
    for (char quote = parser->at[-1]; *parser->at != quote; parser->at++) {
        parser->at += parser->at[0] == '\\' && (parser->at[1] == '\\' || parser->at[1] == quote);

        unsigned char byte = (unsigned char)*parser->at;
        if (!byte)
            return expected(parser, "the end of a string");
        if (length >= NPY_NAME_SIZE - 2)
            return unsupported(parser, "a name over the limit of 254 bytes");
        if (byte >= 0x80 && parser->is_latin1) {
            text[length++] = (char)(0xc0 | byte >> 6);
            byte &= 0xbf;
        }
        text[length++] = (char)byte;
    }
    parser->at++;
    text[length] = '\0';
    return STATUS_OK;
}

static enum status parse_shape(struct parser *parser, struct dimensions *dimensions)
{
    TRY(require(parser, "("));
    for (bool more = take(parser, "") && *parser->at != ')'; more; more = more_items(parser, ')')) {
        char *end;

        if (!isdigit((unsigned char)*parser->at))
            return expected(parser, "a dimension");
        if (dimensions->rank == MAX_RANK - 1)
            return unsupported(parser, "over 39 dimensions");
        dimensions->dims[dimensions->rank++] = strtoull(parser->at, &end, 10);
        parser->at = end + (*end == 'L'); /* Python 2 marks its long integers. */
    }
    return require(parser, ")");
}

/* bfloat16 and the 8-bit floats are saved as "V2", "V1" or "f1", which says only their size. */
static enum status name_anonymous(const struct parser *parser, const char *code,
                                  struct npy_member *member)
{
    struct npy_header *header = parser->header;

    if (!header->named_type)
        return BAD_DATA(parser->error,
                        "%s: the .npy type \"%s\" is anonymous; name it with --type, "
                        "for example bf16, e4m3fn or e5m2",
                        header->label, code);
    header->used_type = true;
    TRY(raw_type_parse(header->named_type, &member->type, parser->error));
    if (dtypes[member->type.type].size << member->type.is_complex != member->size)
        return BAD_DATA(parser->error, "%s: the .npy type \"%s\" has another size than %s",
                        header->label, code, header->named_type);
    return STATUS_OK;
}

static enum status parse_type(const struct parser *parser, const char *code, bool is_padding,
                              struct npy_member *member)
{
    const char *kind = code + (code[0] && strchr("<>|=", code[0]));
    char name[32], *end = NULL;

    member->size = kind[0] && isdigit((unsigned char)kind[1]) ? strtoull(kind + 1, &end, 10) : 0;
    member->type.big_endian = code[0] == '>';
    member->is_bool = kind[0] == 'b';
    member->is_ucs4 = kind[0] == 'U';
    if (is_padding && kind[0] != 'V')
        return expected(parser, "a name for each member");
    if (end && !*end && member->size && member->size <= UINT32_MAX / 4) {
        if (is_padding)
            return STATUS_OK;
        if (kind[0] == 'V' || strcmp(kind, "f1") == 0)
            return name_anonymous(parser, code, member);
        if (kind[0] == 'S' || kind[0] == 'U') {
            member->type.type = DTYPE_BYTES;
            member->size *= member->is_ucs4 ? 4 : 1;
            return STATUS_OK;
        }
        snprintf(name, sizeof name, "%c%" PRIu64, member->is_bool ? 'u' : kind[0],
                 8 * member->size);
        if (islower((unsigned char)kind[0]) &&
            dtype_find(name, &member->type.type, &member->type.is_complex))
            return STATUS_OK;
    }
    return BAD_DATA(parser->error, "%s: the .npy type \"%s\" is not supported: %s",
                    parser->header->label, code,
                    kind[0] == 'O' ? "pickled objects are never loaded"
                                   : "it is neither a string nor a number of up to 64 bits a part");
}

static enum status add_member(struct parser *parser, const char *name, bool is_padding)
{
    struct npy_header *header = parser->header;
    struct npy_member member = {.offset = header->item_bytes};
    char code[NPY_NAME_SIZE];

    snprintf(member.name, sizeof member.name, "%s", name);
    TRY(parse_string(parser, code));
    TRY(parse_type(parser, code, is_padding, &member));
    header->item_bytes += member.size;
    if (is_padding)
        return STATUS_OK;
    if (header->member_count == MAX_MEMBERS)
        return unsupported(parser, "over 4,096 members");

    struct npy_member *members =
        reallocarray(header->members, header->member_count + 1, sizeof *members);
    if (!members)
        return NO_MEMORY(parser->error);
    header->members = members;
    members[header->member_count++] = member;
    return STATUS_OK;
}

/* Parses a shape, and makes an array of what lies from `first_member` and `first_byte` on. */
static enum status repeat(struct parser *parser, size_t first_member, uint64_t first_byte)
{
    struct npy_header *header = parser->header;
    struct dimensions outer = {0};
    uint64_t stride = header->item_bytes - first_byte;

    TRY(parse_shape(parser, &outer));
    for (int axis = outer.rank - 1; axis >= 0; axis--) {
        for (size_t i = first_member; i < header->member_count; i++) {
            struct npy_member *member = &header->members[i];
            struct dimensions *own = &member->dimensions;

            if (own->rank == MAX_RANK - 1)
                return unsupported(parser, "over 39 dimensions");
            member->is_scattered |=
                stride != (own->rank ? own->dims[0] * member->strides[0] : member->size);
            memmove(own->dims + 1, own->dims, (size_t)own->rank * sizeof stride);
            memmove(member->strides + 1, member->strides, (size_t)own->rank++ * sizeof stride);
            own->dims[0] = outer.dims[axis];
            member->strides[0] = stride;
        }
        if (__builtin_mul_overflow(stride, outer.dims[axis], &stride) || stride > UINT32_MAX)
            return unsupported(parser, "a member of over 4 GiB");
    }
    header->item_bytes = first_byte + stride;
    return STATUS_OK;
}

static enum status parse_descr(struct parser *parser, const char *name, bool is_padding, int depth);

/* A type and perhaps a shape, up to the ")" that ends them. */
static enum status parse_shaped(struct parser *parser, const char *name, bool is_padding, int depth)
{
    size_t first_member = parser->header->member_count;
    uint64_t first_byte = parser->header->item_bytes;

    TRY(parse_descr(parser, name, is_padding, depth + 1));
    if (more_items(parser, ')'))
        TRY(repeat(parser, first_member, first_byte));
    return require(parser, ")");
}

static enum status parse_member(struct parser *parser, const char *parent, int depth)
{
    char own[NPY_NAME_SIZE], name[NPY_NAME_SIZE];

    TRY(require(parser, "("));
    if (take(parser, "(")) { /* A title comes before the name. */
        if (parse_string(parser, own) != STATUS_OK)
            return unsupported(parser, "a title that is not a short string");
        TRY(require(parser, ","));
        TRY(parse_string(parser, own));
        TRY(require(parser, ")"));
    } else {
        TRY(parse_string(parser, own));
    }
    if (snprintf(name, sizeof name, "%s%s%s", parent, parent[0] ? "." : "", own) >= NPY_NAME_SIZE)
        return unsupported(parser, "a name over the limit of 254 bytes");
    TRY(require(parser, ","));
    return parse_shaped(parser, name, !own[0], depth);
}

/* A type code, a list of members, or a tuple of either and a shape. */
static enum status parse_descr(struct parser *parser, const char *name, bool is_padding, int depth)
{
    if (depth > MAX_NESTING)
        return unsupported(parser, "records nested over 16 deep");
    if (take(parser, "("))
        return parse_shaped(parser, name, is_padding, depth);
    if (!take(parser, "["))
        return add_member(parser, name, is_padding);
    for (bool more = take(parser, "") && *parser->at != ']'; more; more = more_items(parser, ']'))
        TRY(parse_member(parser, name, depth));
    return require(parser, "]");
}

static enum status parse_dict(struct parser *parser)
{
    struct npy_header *header = parser->header;
    bool has_descr = false, has_order = false, has_shape = false;

    TRY(require(parser, "{"));
    do {
        char key[NPY_NAME_SIZE];

        TRY(parse_string(parser, key));
        TRY(require(parser, ":"));
        if (strcmp(key, "descr") == 0 && !has_descr) {
            has_descr = true;
            TRY(parse_descr(parser, "", false, 0));
        } else if (strcmp(key, "shape") == 0 && !has_shape) {
            has_shape = true;
            TRY(parse_shape(parser, &header->dimensions));
        } else if (strcmp(key, "fortran_order") == 0 && !has_order) {
            header->fortran_order = take(parser, "True");
            has_order = header->fortran_order || take(parser, "False");
        } else {
            return expected(parser, "the keys descr, fortran_order and shape, once each");
        }
    } while (more_items(parser, '}'));
    if (!has_descr || !has_order || !has_shape || !take(parser, "}") || !take(parser, "") ||
        *parser->at)
        return expected(parser, "descr, fortran_order and shape, then the end");
    return STATUS_OK;
}

enum status npy_header_read(const struct input *input, struct npy_header *header,
                            struct error *error)
{
    uint8_t start[12] = {0};
    uint32_t length = 0;

    TRY(input_read(input, 0, start, min_u64(input->size, sizeof start), error));
    if (memcmp(start, SIGNATURE, strlen(SIGNATURE)) != 0)
        return BAD_DATA(error, "%s: it does not begin with the .npy signature", header->label);

    uint8_t version = start[6];
    if (version < 1 || version > 3)
        return BAD_DATA(error, "%s: expected .npy version 1 to 3, found %d", header->label,
                        version);

    size_t length_bytes = version == 1 ? 2 : 4;
    memcpy(&length, start + 8, length_bytes);
    header->data_offset = 8 + length_bytes + length;
    if (length > MAX_HEADER_BYTES || header->data_offset > input->size)
        return BAD_DATA(error, "%s: the .npy header claims %" PRIu32 " bytes, more than %s",
                        header->label, length,
                        length > MAX_HEADER_BYTES ? "the limit of 256 KiB" : "the file holds");

    char *text = calloc(length + 1, 1);
    enum status status =
        text ? input_read(input, 8 + length_bytes, text, length, error) : NO_MEMORY(error);
    if (status == STATUS_OK)
        status = parse_dict(&(struct parser){header, text, version < 3, error});
    free(text);
    return status;
}
