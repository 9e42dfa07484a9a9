#include "driver/manifest/shell_context.h"

#include <stdbool.h>
#include <string.h>

#include "driver/system/permanent.h"

#define WORD_BREAKS " \t\n;&|()<>"

enum shell_context shell_context(const struct shell_reader *reader)
{
    return reader->depth ? reader->open[reader->depth - 1] : IN_CODE;
}

static size_t enter(struct shell_reader *reader, enum shell_context context, size_t length)
{
    if (!reader->open)
        reader->open = permanent_alloc(strlen(reader->code));
    reader->open[reader->depth++] = (unsigned char)context;
    return length;
}

static size_t leave(struct shell_reader *reader, size_t length)
{
    reader->depth -= reader->depth > 0;
    return length;
}

static const char *delimiter_of(const char *document, size_t *length)
{
    document += *document == '-';
    document += strspn(document, " \t");
    *length = strcspn(document, WORD_BREAKS);
    return document;
}

/* The length of the line if it ends the open here-document, or else 0. */
static size_t last_line_length(const struct shell_reader *reader, const char *line)
{
    const char *document = reader->documents.items[reader->documents_ended];
    const char *at = line + (*document == '-' ? strspn(line, "\t") : 0);
    size_t length;

    for (const char *word = delimiter_of(document, &length); length--; word++)
        if (!strchr("'\"\\", *word) && *at++ != *word)
            return 0;
    return *at == '\n' || !*at ? (size_t)(at - line) : 0;
}

static size_t end_line(struct shell_reader *reader)
{
    size_t length;

    if (reader->documents_ended == reader->documents.count)
        return 1;

    const char *word = delimiter_of(reader->documents.items[reader->documents_ended], &length);
    return enter(reader, strcspn(word, "'\"\\") < length ? IN_QUOTED_DOCUMENT : IN_DOCUMENT, 1);
}

static size_t advance_in_code(struct shell_reader *reader, const char *at)
{
    if (strncmp(at, "<<<", 3) == 0)
        return 3;
    if (strncmp(at, "<<", 2) == 0) {
        strings_add(&reader->documents, at + 2);
        return 2;
    }
    /* The ")" after a pattern of "case" closes nothing. */
    if (at == reader->code || strchr(WORD_BREAKS, at[-1])) {
        if (strncmp(at, "case ", 5) == 0 && memmem(at, strcspn(at, "\n;"), " in", 3))
            return enter(reader, IN_CASE, 4);
        if (strncmp(at, "esac", 4) == 0 && shell_context(reader) == IN_CASE)
            return leave(reader, 4);
    }
    switch (*at) {
    case '"':
        return enter(reader, IN_DOUBLE_QUOTES, 1);
    case '\'':
        return enter(reader, IN_SINGLE_QUOTES, 1);
    case '(':
        return enter(reader, IN_CODE, 1);
    case ')':
        return shell_context(reader) == IN_CODE ? leave(reader, 1) : 1;
    case '#':
        return at == reader->code || strchr(WORD_BREAKS, at[-1]) ? enter(reader, IN_COMMENT, 1) : 1;
    case '\n':
        return end_line(reader);
    default:
        return 1;
    }
}

size_t shell_advance(struct shell_reader *reader, const char *at)
{
    enum shell_context context = shell_context(reader);
    bool in_document = context == IN_DOCUMENT || context == IN_QUOTED_DOCUMENT;
    size_t last_line = in_document && at[-1] == '\n' ? last_line_length(reader, at) : 0;

    if (last_line) {
        reader->documents_ended++;
        return leave(reader, last_line);
    }
    if (context == IN_QUOTED_DOCUMENT)
        return 1;
    if (context == IN_SINGLE_QUOTES)
        return *at == '\'' ? leave(reader, 1) : 1;
    if (context == IN_COMMENT)
        return *at == '\n' ? leave(reader, 0) + end_line(reader) : 1;

    if (*at == '\\' && at[1])
        return 2;
    if (strncmp(at, "$((", 3) == 0)
        return enter(reader, IN_ARITHMETIC, 2); /* The second parenthesis nests in the first. */
    if (strncmp(at, "$(", 2) == 0)
        return enter(reader, IN_CODE, 2);
    if (*at == '`')
        return context == IN_BACKQUOTES ? leave(reader, 1) : enter(reader, IN_BACKQUOTES, 1);
    if (context == IN_DOUBLE_QUOTES)
        return *at == '"' ? leave(reader, 1) : 1;
    if (context == IN_ARITHMETIC)
        return *at == '(' ? enter(reader, IN_ARITHMETIC, 1) : *at == ')' ? leave(reader, 1) : 1;
    return in_document ? 1 : advance_in_code(reader, at);
}
