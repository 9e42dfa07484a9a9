/* Looks up typedefs and structures in a kernel's OpenCL C source. */
#include "readers/capture/element.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 16,
    MAX_LOOKUPS = 256, /* Each reads the whole source. */
    WORD_SIZE = MEMBER_NAME_SIZE,
};

struct lookup {
    const char *source;
    int depth, count;
};

/* A place in the text, and the token that begins there: a word, a number or one other character. */
struct cursor {
    const char *text;
    size_t length;
    bool stays_on_line; /* It is in a #define, and a line's end is then the text's. */
};

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static void advance(struct cursor *cursor)
{
    const char *at = cursor->text + cursor->length;

    for (;;) {
        at += strspn(at, cursor->stays_on_line ? " \t\r" : " \t\r\n");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            break;

        const char *end = at[1] == '/' ? strchr(at, '\n') : strstr(at + 2, "*/");
        at = !end ? at + strlen(at) : *end == '*' ? end + 2 : end;
    }
    cursor->text = at;
    cursor->length = *at && *at != '\n';
    while (is_word_character(*at) && is_word_character(at[cursor->length]))
        cursor->length++;
}

static struct cursor cursor_at(const char *text)
{
    struct cursor cursor = {text};

    advance(&cursor);
    return cursor;
}

static bool is_at(const struct cursor *cursor, const char *token)
{
    return cursor->length == strlen(token) && memcmp(cursor->text, token, cursor->length) == 0;
}

static bool accept(struct cursor *cursor, const char *token)
{
    if (!is_at(cursor, token))
        return false;
    advance(cursor);
    return true;
}

static bool accept_word(struct cursor *cursor, char word[WORD_SIZE])
{
    if (!is_word_character(*cursor->text) || cursor->length >= WORD_SIZE)
        return false;
    snprintf(word, WORD_SIZE, "%.*s", (int)cursor->length, cursor->text);
    advance(cursor);
    return true;
}

/* Moves to the body of the name's one definition: a structure's, or else any other kind. */
static bool find_definition(struct lookup *lookup, const char *name, bool is_structure,
                            struct cursor *body)
{
    struct cursor in_typedef = {0};
    int found = 0, depth = 0, typedef_depth = 0;
    bool in_enum = false;

    if (++lookup->count > MAX_LOOKUPS)
        return false;
    for (struct cursor at = cursor_at(lookup->source); at.length; advance(&at)) {
        struct cursor next = at, match = {0};

        depth += is_at(&at, "{") - is_at(&at, "}");
        in_enum = is_at(&at, "enum") || (in_enum && !is_at(&at, "}") && !is_at(&at, ";"));
        if (is_at(&at, ";") && depth == typedef_depth)
            in_typedef.text = NULL;
        if (is_structure) {
            if (accept(&next, "struct") && accept(&next, name) && is_at(&next, "{"))
                match = next;
        } else if (accept(&next, "typedef")) {
            in_typedef = next;
            typedef_depth = depth;
        } else if (accept(&next, "define")) {
            next.stays_on_line = true;
            if (accept(&next, name))
                match = next;
        } else if (accept(&next, name)) {
            if (in_enum && accept(&next, "="))
                match = next;
            else if (is_at(&next, ";") && depth == typedef_depth)
                match = in_typedef;
        }
        if (match.text && found++ == 0)
            *body = match;
    }
    return found == 1;
}

static bool parse_sum(struct lookup *lookup, struct cursor *cursor, int64_t *value);

/* A macro is pasted in as text, so we trust only one that is a single factor. */
static bool parse_factor(struct lookup *lookup, struct cursor *cursor, int64_t *value)
{
    char word[WORD_SIZE], *end;
    struct cursor body;
    bool is_valid;

    if (++lookup->depth > MAX_DEPTH) {
        is_valid = false;
    } else if (accept(cursor, "(")) {
        is_valid = parse_sum(lookup, cursor, value) && accept(cursor, ")");
    } else if ((is_valid = accept_word(cursor, word)) && isdigit((unsigned char)word[0])) {
        *value = strtoll(word, &end, 0);
        is_valid = !end[strspn(end, "uUlL")];
    } else if (is_valid && (is_valid = find_definition(lookup, word, false, &body))) {
        is_valid = body.stays_on_line ? parse_factor(lookup, &body, value) && body.length == 0
                                      : parse_sum(lookup, &body, value) &&
                                            (is_at(&body, ",") || is_at(&body, "}"));
    }
    lookup->depth--;
    return is_valid && *value <= INT32_MAX;
}

static bool parse_product(struct lookup *lookup, struct cursor *cursor, int64_t *value)
{
    int64_t factor;

    if (!parse_factor(lookup, cursor, value))
        return false;
    for (bool divides; (divides = accept(cursor, "/")) || accept(cursor, "*");) {
        if (!parse_factor(lookup, cursor, &factor) || factor == 0 || *value > INT32_MAX)
            return false;
        *value = divides ? *value / factor : *value * factor;
    }
    return *value <= INT32_MAX;
}

static bool parse_sum(struct lookup *lookup, struct cursor *cursor, int64_t *value)
{
    int64_t term;

    if (!parse_product(lookup, cursor, value))
        return false;
    for (bool subtracts; (subtracts = accept(cursor, "-")) || accept(cursor, "+");) {
        if (!parse_product(lookup, cursor, &term))
            return false;
        *value += subtracts ? -term : term;
    }
    return *value >= 0;
}

/* The last of "[2][3]" is the innermost, so it is applied first. */
static bool parse_dimensions(struct lookup *lookup, struct cursor *cursor, struct element *element)
{
    int64_t dims[MAX_MEMBER_RANK];
    int rank = 0;

    while (accept(cursor, "["))
        if (rank == MAX_MEMBER_RANK || !parse_sum(lookup, cursor, &dims[rank++]) ||
            !accept(cursor, "]"))
            return false;
    while (rank > 0)
        if (!element_make_array(element, (uint64_t)dims[--rank]))
            return false;
    return true;
}

static bool parse_type(struct lookup *lookup, struct cursor *cursor, struct element *element);

static bool parse_members(struct lookup *lookup, struct cursor *cursor, struct element *structure)
{
    *structure = (struct element){0};
    if (!accept(cursor, "{"))
        return false;
    do {
        struct element type;

        if (!parse_type(lookup, cursor, &type))
            return false;
        do {
            struct element member = type;
            char name[WORD_SIZE];

            if (!accept_word(cursor, name) || !parse_dimensions(lookup, cursor, &member) ||
                !element_add_member(structure, name, &member))
                return false;
        } while (accept(cursor, ","));
        if (!accept(cursor, ";"))
            return false;
    } while (!accept(cursor, "}"));
    element_end_structure(structure);
    return !is_at(cursor, "__attribute__");
}

static bool parse_unqualified(struct lookup *lookup, struct cursor *cursor, struct element *element)
{
    char word[WORD_SIZE], name[2 * WORD_SIZE];
    struct cursor body;

    if (accept(cursor, "struct")) {
        bool has_tag = accept_word(cursor, word);

        if (is_at(cursor, "{"))
            return parse_members(lookup, cursor, element);
        return has_tag && find_definition(lookup, word, true, &body) &&
               parse_members(lookup, &body, element);
    }
    if (!accept_word(cursor, word))
        return false;
    snprintf(name, sizeof name, "%s %.*s", word, (int)(cursor->length % WORD_SIZE), cursor->text);
    if (element_of_builtin(name, CAPTURE_OPENCL_C, element))
        return accept_word(cursor, word);
    if (element_of_builtin(word, CAPTURE_OPENCL_C, element))
        return true;
    return find_definition(lookup, word, false, &body) && parse_type(lookup, &body, element) &&
           (body.stays_on_line ? body.length == 0 : is_at(&body, word));
}

static bool parse_type(struct lookup *lookup, struct cursor *cursor, struct element *element)
{
    while (accept(cursor, "const") || accept(cursor, "volatile"))
        continue;

    bool is_valid = ++lookup->depth <= MAX_DEPTH && parse_unqualified(lookup, cursor, element);
    lookup->depth--;
    return is_valid;
}

bool opencl_type(const char *source, const char *name, struct element *element)
{
    struct lookup lookup = {source};
    struct cursor cursor = cursor_at(name);

    return parse_type(&lookup, &cursor, element) && cursor.length == 0 &&
           (element->member_count == 1 || !strstr(source, "pragma pack"));
}
