/* Structs to JSON. It streams, so that a large report needs no second copy in memory. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/save.h"
#include "driver/result/schema.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

typedef LIST_OF(char) any_list;

static void put_members(FILE *out, const struct schema *schema, const char *object, int depth,
                        bool is_first);

static void put_scalar(FILE *out, json_t *scalar)
{
    json_dumpf(must(scalar), out, JSON_ENCODE_ANY);
    json_decref(scalar);
}

void put_quoted(FILE *out, const char *text)
{
    char *escaped = text_escaped(text, true);

    put_scalar(out, json_string(escaped));
    free(escaped);
}

static void put_text_of(FILE *out, const struct member *member, const char *text)
{
    char *doubled = member->is_path ? must(calloc(2 * strlen(text) + 1, 1)) : NULL;

    for (char *to = doubled; to && *text; *to++ = *text++)
        if (*text == '\\')
            *to++ = '\\';
    put_quoted(out, doubled ? doubled : text);
    free(doubled);
}

static void put_real(FILE *out, double real)
{
    if (isfinite(real))
        put_scalar(out, json_real(real));
    else
        put_quoted(out, isnan(real) ? "nan" : real < 0 ? "-inf" : "inf");
}

/* Many JSON readers refuse an integer past 2^63. */
static void put_count(FILE *out, uint64_t count)
{
    if (count <= INT64_MAX)
        fprintf(out, "%" PRIu64, count);
    else
        put_real(out, (double)count);
}

static void put_object(FILE *out, const struct schema *schema, const char *object, int depth)
{
    fputc('{', out);
    put_members(out, schema, object, depth, true);
}

static void put_items(FILE *out, const struct member *member, const void *value, int depth)
{
    bool is_map = member->kind == MEMBER_MAP;
    any_list list;

    memcpy(&list, value, sizeof list);
    fputc(is_map ? '{' : '[', out);
    for (size_t i = 0; i < list.count; i++) {
        fprintf(out, "%s\n%*s", i ? "," : "", depth + 1, "");
        if (member->kind == MEMBER_TEXTS) {
            put_text_of(out, member, ((const struct strings *)value)->items[i]);
        } else if (member->kind == MEMBER_COUNTS) {
            put_count(out, ((const struct counts *)value)->items[i]);
        } else {
            const void *item = list.items + i * member->schema->size;

            if (is_map) {
                put_quoted(out, *(const char *const *)item);
                fputs(": ", out);
            }
            put_object(out, member->schema, item, depth + 1);
        }
    }
    if (list.count)
        fprintf(out, "\n%*s", depth, "");
    fputc(is_map ? '}' : ']', out);
}

static void put_value(FILE *out, const struct member *member, const void *value, int depth)
{
    switch (member->kind) {
    case MEMBER_TEXT:
        put_text_of(out, member, *(const char *const *)value);
        break;
    case MEMBER_FLAG:
        fputs(*(const bool *)value ? "true" : "false", out);
        break;
    case MEMBER_INT:
        fprintf(out, "%d", *(const int *)value);
        break;
    case MEMBER_INT64:
        fprintf(out, "%" PRId64, *(const int64_t *)value);
        break;
    case MEMBER_COUNT:
        put_count(out, *(const uint64_t *)value);
        break;
    case MEMBER_REAL:
        put_real(out, *(const double *)value);
        break;
    case MEMBER_WORD:
        put_quoted(out, member->words[*(const unsigned *)value]);
        break;
    case MEMBER_PART:
        put_object(out, member->schema, value, depth);
        break;
    case MEMBER_POINTER:
        put_object(out, member->schema, *(const char *const *)value, depth);
        break;
    default:
        put_items(out, member, value, depth);
    }
}

static bool is_zero(const struct member *member, const void *value)
{
    any_list list;

    switch (member->kind) {
    case MEMBER_TEXT:
    case MEMBER_POINTER:
        return !*(const void *const *)value;
    case MEMBER_FLAG:
        return !*(const bool *)value;
    case MEMBER_INT:
    case MEMBER_WORD:
        return *(const int *)value == 0;
    case MEMBER_INT64:
    case MEMBER_COUNT:
        return *(const uint64_t *)value == 0;
    case MEMBER_REAL:
        return *(const double *)value == 0;
    case MEMBER_PART:
        return false;
    default:
        memcpy(&list, value, sizeof list);
        return list.count == 0;
    }
}

static void put_members(FILE *out, const struct schema *schema, const char *object, int depth,
                        bool is_first)
{
    for (const struct member *member = schema->members; member->key; member++) {
        const void *value = object + member->offset;
        bool may_lack =
            member->is_optional || member->kind == MEMBER_TEXT || member->kind == MEMBER_POINTER;

        if ((member->condition && !object[member->condition - 1]) ||
            (may_lack && is_zero(member, value)))
            continue;
        fprintf(out, "%s\n%*s\"%s\": ", is_first ? "" : ",", depth + 1, "", member->key);
        put_value(out, member, value, depth + 1);
        is_first = false;
    }
    fprintf(out, "\n%*s}", depth, "");
}

void document_write(FILE *out, const struct schema *schema, const void *object)
{
    fprintf(out, "{\n \"version\": %d", DOCUMENT_VERSION);
    put_members(out, schema, object, 0, false);
    fputc('\n', out);
}

struct document {
    const struct schema *schema;
    const void *object;
};

static enum status write_document(FILE *out, const char *draft, const void *context,
                                  struct error *error)
{
    const struct document *document = context;

    (void)draft, (void)error;
    document_write(out, document->schema, document->object);
    return STATUS_OK;
}

enum status document_save(const char *path, const struct schema *schema, const void *object,
                          struct error *error)
{
    return save_file(path, (struct content){write_document, &(struct document){schema, object}},
                     error);
}
