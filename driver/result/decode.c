/* JSON to structs. Unknown keys are passed over, and a value of the wrong type is an error. */
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "driver/result/schema.h"
#include "driver/system/permanent.h"
#include "readers/input/input.h"

enum {
    MAX_DOCUMENT_BYTES = 256 << 20
};

static enum status read_members(json_t *json, const struct schema *schema, char *object,
                                bool is_brief, struct error *error);

static bool read_text(const json_t *json, const struct member *member, const char **text)
{
    if (!json_is_string(json))
        return false;

    char *to = permanent_copy(json_string_value(json), json_string_length(json));
    *text = to;
    for (const char *from = to; member->is_path && (*to = *from); to++, from++) {
        if (from[0] == '\\' && from[1] == 'x' && from[2] && from[3]) {
            *to = (char)strtol((char[]){from[2], from[3], 0}, NULL, 16);
            from += 3;
        } else if (from[0] == '\\' && from[1]) {
            from++;
        }
    }
    return true;
}

static bool read_count(const json_t *json, uint64_t *count)
{
    double real = json_real_value(json);

    *count = json_is_integer(json)        ? (uint64_t)json_integer_value(json)
             : real >= 0 && real < 0x1p64 ? (uint64_t)real
                                          : UINT64_MAX;
    return json_is_number(json) && json_number_value(json) >= 0;
}

static bool read_word(const json_t *json, const struct member *member, unsigned *word)
{
    for (*word = 0; json_is_string(json) && *word < member->word_count; ++*word)
        if (member->words[*word] && strcmp(member->words[*word], json_string_value(json)) == 0)
            return true;
    *word = 0;
    return false;
}

static bool read_scalar(const json_t *json, const struct member *member, void *value)
{
    json_int_t integer = json_integer_value(json);

    switch (member->kind) {
    case MEMBER_TEXT:
        return read_text(json, member, value);
    case MEMBER_FLAG:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case MEMBER_INT:
        *(int *)value = (int)integer;
        return json_is_integer(json) && integer >= INT_MIN && integer <= INT_MAX;
    case MEMBER_INT64:
        *(int64_t *)value = integer;
        return json_is_integer(json);
    case MEMBER_COUNT:
        return read_count(json, value);
    case MEMBER_REAL:
        *(double *)value =
            json_is_string(json) ? strtod(json_string_value(json), NULL) : json_number_value(json);
        return json_is_number(json) || !isfinite(*(double *)value);
    default:
        return read_word(json, member, value);
    }
}

static enum status unexpected(const struct member *member, struct error *error)
{
    return TROUBLE(error, "\"%s\" has a value that it cannot have", member->key);
}

static enum status read_items(json_t *json, const struct member *member, void *value, bool is_brief,
                              struct error *error)
{
    bool is_map = member->kind == MEMBER_MAP;
    size_t size = member->schema ? member->schema->size : sizeof(uint64_t);
    void *entry = json_object_iter(json);
    LIST_OF(char) list = {.count = is_map ? json_object_size(json) : json_array_size(json)};

    if (is_map ? !json_is_object(json) : !json_is_array(json))
        return unexpected(member, error);
    if (list.count == 0) /* It may stand for a list that take_list has read. */
        return STATUS_OK;
    list.items = permanent_array(list.count, size);
    memcpy(value, &list, sizeof list);
    for (size_t i = 0; i < list.count; i++, entry = json_object_iter_next(json, entry)) {
        json_t *from = is_map ? json_object_iter_value(entry) : json_array_get(json, i);
        void *item = list.items + i * size;

        if (is_map)
            *(const char **)item = permanent_text(json_object_iter_key(entry));
        if (member->schema                 ? !json_is_object(from)
            : member->kind == MEMBER_TEXTS ? !read_text(from, member, item)
                                           : !read_count(from, item))
            return unexpected(member, error);
        if (member->schema &&
            read_members(from, member->schema, item, is_brief, error) != STATUS_OK)
            return TROUBLE(error, "item %zu of \"%s\": %s", i + 1, member->key, error->message);
    }
    return STATUS_OK;
}

static enum status read_value(json_t *json, const struct member *member, void *value, bool is_brief,
                              struct error *error)
{
    switch (member->kind) {
    case MEMBER_POINTER:
    case MEMBER_PART:
        if (member->kind == MEMBER_POINTER)
            value = *(void **)value = permanent_alloc(member->schema->size);
        return json_is_object(json) ? read_members(json, member->schema, value, is_brief, error)
                                    : unexpected(member, error);
    case MEMBER_TEXTS:
    case MEMBER_COUNTS:
    case MEMBER_LIST:
    case MEMBER_MAP:
        return read_items(json, member, value, is_brief, error);
    default:
        return read_scalar(json, member, value) ? STATUS_OK : unexpected(member, error);
    }
}

static enum status read_members(json_t *json, const struct schema *schema, char *object,
                                bool is_brief, struct error *error)
{
    for (const struct member *member = schema->members; member->key; member++) {
        json_t *value = json_object_get(json, member->key);

        if (!value && member->is_required)
            return TROUBLE(error, "\"%s\" is missing", member->key);
        if (value && member->condition)
            *(bool *)(object + member->condition - 1) = true;
        if (value && !(is_brief && member->is_detail))
            TRY(read_value(value, member, object + member->offset, is_brief, error));
    }
    return STATUS_OK;
}

static bool has_version(const json_t *document)
{
    return json_integer_value(json_object_get(document, "version")) == DOCUMENT_VERSION;
}

enum status document_parse(const char *bytes, size_t size, const struct schema *schema,
                           void *object, struct error *error)
{
    json_error_t problem;
    json_t *json = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &problem);

    if (!json)
        return TROUBLE(error, "line %d is bad JSON: %s", problem.line, problem.text);

    enum status status = has_version(json)
                             ? read_members(json, schema, object, false, error)
                             : TROUBLE(error, "it lacks \"version\": %d", DOCUMENT_VERSION);
    json_decref(json);
    return status;
}

/* What is left of a file. A NUL follows it. */
struct rest {
    const char *at, *end;
    bool is_brief;
};

static bool take_mark(struct rest *rest, char mark)
{
    rest->at += strspn(rest->at, " \t\r\n");
    if (*rest->at != mark)
        return false;
    rest->at++;
    return true;
}

static json_t *take_value(struct rest *rest)
{
    json_error_t problem;
    json_t *json =
        json_loadb(rest->at, (size_t)(rest->end - rest->at),
                   JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &problem);

    rest->at += json ? problem.position : 0;
    return json;
}

/* Reads a list of structs from after its "[", and gives an empty array in its place. */
static json_t *take_list(struct rest *rest, const struct schema *schema, void *value)
{
    LIST_OF(char) list = {0};
    bool is_good = true;
    char *items = NULL;

    for (; is_good && !take_mark(rest, ']'); list.count++) {
        json_t *item = list.count == 0 || take_mark(rest, ',') ? take_value(rest) : NULL;

        items = heap_grown(items, list.count, schema->size);
        is_good =
            json_is_object(item) &&
            read_members(item, schema, memset(items + list.count * schema->size, 0, schema->size),
                         rest->is_brief, &(struct error){0}) == STATUS_OK;
        json_decref(item);
    }
    list.items = permanent_moved(items, list.count, schema->size);
    memcpy(value, &list, sizeof list);
    return is_good ? json_array() : NULL;
}

static bool take_member(struct rest *rest, const struct schema *schema, char *object,
                        json_t *document)
{
    json_t *name = take_value(rest), *value = NULL;
    const char *key = json_string_value(name);
    const struct member *member = schema->members;

    if (key && !json_object_get(document, key) && take_mark(rest, ':')) {
        while (member->key && strcmp(member->key, key) != 0)
            member++;
        value = member->kind == MEMBER_LIST && take_mark(rest, '[')
                    ? take_list(rest, member->schema, object + member->offset)
                    : take_value(rest);
    }

    bool is_taken = json_object_set_new(document, key, value) == 0;
    json_decref(name);
    return is_taken;
}

/*
 * Jansson's tree is five times the size of its text, so a document's own lists, such as a suite's
 * benchmarks, are parsed an item at a time. If this fails, document_parse says why.
 */
static bool parse_piecemeal(struct rest rest, const struct schema *schema, void *object)
{
    json_t *document = must(json_object());
    bool is_good = take_mark(&rest, '{') && take_member(&rest, schema, object, document);

    while (is_good && !take_mark(&rest, '}'))
        is_good = take_mark(&rest, ',') && take_member(&rest, schema, object, document);
    is_good =
        is_good && take_mark(&rest, '\0') && rest.at > rest.end && has_version(document) &&
        read_members(document, schema, object, rest.is_brief, &(struct error){0}) == STATUS_OK;
    json_decref(document);
    return is_good;
}

static enum status load(const char *path, const char *what, const struct schema *schema,
                        void *object, bool is_brief, struct error *error)
{
    char *bytes;
    size_t size;

    if (input_load(path, MAX_DOCUMENT_BYTES, &bytes, &size, error) != STATUS_OK)
        return TROUBLE(error, "%s", error->message);

    size_t mark = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    enum status status =
        parse_piecemeal((struct rest){bytes + mark, bytes + size, is_brief}, schema, object)
            ? STATUS_OK
            : document_parse(bytes + mark, size - mark, schema, object, error);

    free(bytes);
    return status == STATUS_OK
               ? STATUS_OK
               : TROUBLE(error, "%s: expected %s, but %s", path, what, error->message);
}

enum status document_load(const char *path, const char *what, const struct schema *schema,
                          void *object, struct error *error)
{
    return load(path, what, schema, object, false, error);
}

enum status document_load_brief(const char *path, const char *what, const struct schema *schema,
                                void *object, struct error *error)
{
    return load(path, what, schema, object, true, error);
}
