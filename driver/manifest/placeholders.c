#include "driver/manifest/placeholders.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "driver/manifest/shell_context.h"
#include "driver/options/spelling.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* Linux's limit for one argument of a program. */
enum {
    MAX_FILLED_BYTES = 128 << 10
};

void placeholders_add(struct placeholders *placeholders, const char *key, const char *value)
{
    *PERMANENT_PUSH(placeholders->items, placeholders->count) = (struct placeholder){key, value};
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

bool is_identifier(const char *text)
{
    return text[0] && !text[identifier_length(text)];
}

/* The length of the "{word}" that begins at `at`, or 0. */
static size_t braced_length(const char *at)
{
    size_t length = at[0] == '{' ? identifier_length(at + 1) : 0;

    return length && at[length + 1] == '}' ? length + 2 : 0;
}

static const struct placeholder *find(const struct placeholders *placeholders, const char *key,
                                      size_t length)
{
    for (const struct placeholder *item = placeholders->items;
         item < placeholders->items + placeholders->count; item++)
        if (strncmp(item->key, key, length) == 0 && !item->key[length])
            return item;
    return NULL;
}

static enum status unknown(const struct placeholders *placeholders, const struct node *scalar,
                           const char *word, struct error *error)
{
    struct suggestion nearest = {.word = word};

    for (size_t i = 0; i < placeholders->count; i++)
        suggestion_offer(&nearest, placeholders->items[i].key);
    return NODE_ERROR(
        scalar, error,
        "{%s} has no value here; did you mean {%s}? For the text itself, write {{%s}}", word,
        nearest.best, word);
}

static enum status write_reference(FILE *out, const struct placeholder *item,
                                   enum shell_context context, const struct node *scalar,
                                   struct error *error)
{
    const char *digits = item->value + (item->value[0] == '-');
    bool splits_words = context == IN_CODE || context == IN_CASE || context == IN_BACKQUOTES;

    if (context == IN_QUOTED_DOCUMENT)
        return NODE_ERROR(
            scalar, error,
            "{%s} cannot be filled in a here-document with a quoted delimiter; remove "
            "the quotes, or write {{%s}} for the text itself",
            item->key, item->key);
    if (context == IN_ARITHMETIC && (!digits[0] || digits[strspn(digits, "0123456789")]))
        return NODE_ERROR(scalar, error,
                          "{%s} is in $(( )), so expected a whole number, found \"%s\"", item->key,
                          item->value);
    fprintf(out,
            context == IN_SINGLE_QUOTES ? "'\"${%s%s}\"'"
            : splits_words              ? "\"${%s%s}\""
                                        : "${%s%s}",
            PLACEHOLDER_PREFIX, item->key);
    return STATUS_OK;
}

static enum status write_filled(FILE *out, const struct placeholders *placeholders,
                                const struct node *scalar, bool for_shell, struct error *error)
{
    struct shell_reader shell = {scalar->text};

    for (const char *at = scalar->text; *at;) {
        size_t length = braced_length(at), inner = braced_length(at + 1);
        const struct placeholder *found = length ? find(placeholders, at + 1, length - 2) : NULL;

        if (*at == '{' && inner && at[inner + 1] == '}') {
            fwrite(at + 1, 1, inner, out);
            length = inner + 2;
        } else if (found && for_shell) {
            TRY(write_reference(out, found, shell_context(&shell), scalar, error));
        } else if (found) {
            fputs(found->value, out);
        } else if (length && placeholders->is_strict) {
            return unknown(placeholders, scalar, permanent_printf("%.*s", (int)length - 2, at + 1),
                           error);
        } else {
            length = *at == '$' && inner ? 1 + inner : for_shell ? shell_advance(&shell, at) : 1;
            fwrite(at, 1, length, out);
        }
        at += length;
        if (ftell(out) > MAX_FILLED_BYTES)
            return NODE_ERROR(scalar, error, "this is longer than the limit of %d bytes",
                              MAX_FILLED_BYTES);
    }
    return STATUS_OK;
}

static enum status fill(const struct placeholders *placeholders, const struct node *scalar,
                        bool for_shell, const char **text, struct error *error)
{
    char *filled;
    size_t size;

    *text = scalar->text;
    if (!strchr(scalar->text, '{'))
        return STATUS_OK;

    FILE *out = must(open_memstream(&filled, &size));
    enum status status = write_filled(out, placeholders, scalar, for_shell, error);

    fclose(out);
    *text = permanent_printf("%s", (char *)must(filled));
    free(filled);
    return status;
}

enum status placeholders_fill(const struct placeholders *placeholders, const struct node *scalar,
                              const char **text, struct error *error)
{
    return fill(placeholders, scalar, false, text, error);
}

enum status placeholders_refer(const struct placeholders *placeholders, const struct node *scalar,
                               const char **text, struct error *error)
{
    return fill(placeholders, scalar, true, text, error);
}
