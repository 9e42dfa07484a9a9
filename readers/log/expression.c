#include "readers/log/expression.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SYMBOLS = 4096,
    MAX_GROWTH = 8 /* No escape becomes more than this many times as long. */
};

/* The user's text on its way to what regcomp takes. */
struct translation {
    const char *at, *end;
    char *out;
    size_t depth;         /* Of open parentheses. */
    bool has_alternative; /* A "|" outside all of them. */
    bool follows_repeat;  /* The last symbol was "*", "+", "?" or "}". */
    size_t run;           /* The plain characters that end at `at`, outside all parentheses. */
    const char *longest;
    size_t longest_run;
    const char *problem;
};

static size_t limited(size_t count)
{
    return count < MAX_SYMBOLS ? count : MAX_SYMBOLS;
}

/* regcomp writes out every counted repetition, so "(a{999}){999}" would take gigabytes. */
static bool is_too_large(const char *text)
{
    uint64_t size = 0, factor = 1;

    for (const char *at = text; *at && size * factor <= MAX_SYMBOLS; at++) {
        bool repeats_group = at > text && strchr(")}*+?", at[-1]);

        size++;
        if (*at == '{') {
            char *end;
            size_t least = limited(strtoul(at + 1, &end, 10));
            size_t most = *end == ',' ? limited(strtoul(end + 1, NULL, 10)) : 0;

            most = most > least ? most : least;
            if (repeats_group)
                factor *= most + 1;
            else
                size += most;
        } else if (*at == '+' && repeats_group) {
            factor *= 2;
        }
    }
    return size * factor > MAX_SYMBOLS;
}

/* What the letter after a backslash stands for, written for the inside of brackets, or NULL. */
static const char *class_of(int letter)
{
    switch (letter) {
    case 'd':
        return "0-9";
    case 's':
        return "[:space:]";
    case 'w':
        return "[:alnum:]_";
    case 't':
        return "\t";
    default:
        return NULL;
    }
}

static void copy(struct translation *work, size_t length)
{
    work->out = mempcpy(work->out, work->at, length);
    work->at += length;
}

static void translate_escape(struct translation *work)
{
    int letter = work->at + 1 < work->end ? (unsigned char)work->at[1] : '\0';
    const char *class = class_of(letter == 'T' ? letter : tolower(letter));

    if (class) {
        work->out = stpcpy(stpcpy(stpcpy(work->out, isupper(letter) ? "[^" : "["), class), "]");
        work->at += 2;
    } else if (letter == '\'' || letter == '`') {
        work->at++; /* glibc would read these two as anchors. */
    } else if (!letter || (isalnum(letter) && tolower(letter) != 'b')) {
        work->problem =
            "a backslash must be followed by punctuation, or by one of d D s S w W t b B";
    } else {
        copy(work, 2);
    }
}

static void translate_brackets(struct translation *work)
{
    copy(work, work->at[1] == '^' ? 2 : 1);
    if (*work->at == ']')
        copy(work, 1);
    while (work->at < work->end && *work->at != ']' && !work->problem) {
        const char *at = work->at, *class = *at == '\\' ? class_of(at[1]) : NULL;
        const char *name_end = strncmp(at, "[:", 2) == 0 ? strstr(at, ":]") : NULL;

        if (class) {
            work->out = stpcpy(work->out, class);
            work->at += 2;
        } else if (*at == '\\' && at[1] && (isalnum((unsigned char)at[1]) || strchr("-]", at[1]))) {
            work->problem = "inside brackets, only \\d \\s \\w and \\t are escapes; put a ] first, "
                            "a - last, and a backslash twice";
        } else {
            copy(work, name_end ? (size_t)(name_end + 2 - at) : strncmp(at, "\\\\", 2) ? 1 : 2);
        }
    }
    if (work->at < work->end)
        copy(work, 1);
    else
        work->problem = "a [ is not closed";
}

static void follow_plain_run(struct translation *work)
{
    const char *at = work->at;
    bool is_plain =
        work->depth == 0 && !strchr("\\[](){}.*+?|^$,", *at) && !isdigit((unsigned char)*at);
    bool is_optional = at[1] && strchr("*+?{", at[1]);

    work->run = is_plain && !is_optional ? work->run + 1 : 0;
    if (work->run > work->longest_run) {
        work->longest = at + 1 - work->run;
        work->longest_run = work->run;
    }
}

/* As in "{2,3}". Any other "}" is a plain character. */
static bool ends_count(const struct translation *work)
{
    return *work->at == '}' && (isdigit((unsigned char)work->out[-1]) || work->out[-1] == ',');
}

static void translate(struct translation *work)
{
    while (work->at < work->end && !work->problem) {
        bool follows_repeat = work->follows_repeat;

        work->follows_repeat = strchr("*+?", *work->at) || ends_count(work);
        follow_plain_run(work);
        if (follows_repeat && *work->at == '?') {
            work->at++; /* Perl's lazy "+?" matches the same lines as "+". POSIX's is optional. */
        } else if (follows_repeat && strchr("*+", *work->at) && work->out[-1] != '}') {
            /* Two in a row mean as much as one, but take regcomp exponential time. */
            work->out[-1] = *work->at++ == '+' && work->out[-1] == '+' ? '+' : '*';
        } else if (*work->at == '\\') {
            translate_escape(work);
        } else if (*work->at == '[') {
            translate_brackets(work);
        } else if (strncmp(work->at, "(?", 2) == 0) {
            work->problem = "groups that begin with (? are not supported";
        } else {
            if (*work->at == ')' && work->depth == 0)
                *work->out++ = '\\';
            else if (*work->at == ')')
                work->depth--;
            work->depth += *work->at == '(';
            work->has_alternative |= *work->at == '|' && work->depth == 0;
            copy(work, 1);
        }
    }
    *work->out = '\0';
}

/* regexec starts afresh at each byte of a line, which takes time quadratic in its length. Behind
 * "^.*" an expression has one start, and one pass decides. */
static const char *compile(struct expression *expression, const char *text, size_t length,
                           int flags, char *reason, size_t reason_size)
{
    static const char one_start[] = "^.*(";
    char buffer[MAX_SYMBOLS * MAX_GROWTH + 8], *body = stpcpy(buffer, one_start);
    struct translation work = {.at = text, .end = text + length, .out = body};

    if (is_too_large(text))
        return "with its repetitions written out it is over the limit of 4096 symbols";
    if (strcspn(text, "\r\n") < length)
        return "it holds a line break, but is matched against one line at a time";
    translate(&work);
    if (work.problem)
        return work.problem;

    bool is_anchored = *body == '^' && !work.has_alternative;
    if (!is_anchored)
        memcpy(work.out, ")", 2);

    expression->needed[0] = '\0';
    if (work.longest && !work.has_alternative && !(flags & REG_ICASE))
        append(expression->needed, sizeof expression->needed, "%.*s", (int)work.longest_run,
               work.longest);

    int problem = regcomp(&expression->compiled, is_anchored ? body : buffer, flags);
    if (problem)
        regerror(problem, &expression->compiled, reason, reason_size);
    return problem ? reason : NULL;
}

enum status expression_compile(struct expression *expression, const char *text, bool ignore_case,
                               struct error *error)
{
    int flags = REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0);
    size_t length = strlen(text);
    char reason[200];

    while (length > 0 && strchr("\r\n", text[length - 1]))
        length--;

    const char *problem = compile(expression, text, length, flags, reason, sizeof reason);
    return problem ? TROUBLE(error, "bad regular expression \"%.200s\": %s", text, problem)
                   : STATUS_OK;
}

void expression_free(struct expression *expression)
{
    regfree(&expression->compiled);
}

enum status expression_check(const char *text, struct error *error)
{
    struct expression expression;

    TRY(expression_compile(&expression, text, false, error));
    expression_free(&expression);
    return STATUS_OK;
}

bool expression_matches(const struct expression *expression, const char *line)
{
    char *plain = strchr(line, '\x1b') ? strdup(line) : NULL;

    if (plain)
        strip_colours(plain);

    const char *text = plain ? plain : line;
    bool matches =
        strstr(text, expression->needed) && regexec(&expression->compiled, text, 0, NULL, 0) == 0;
    free(plain);
    return matches;
}

size_t strip_colours(char *line)
{
    char *out = line;

    for (const char *at = line; *at;) {
        /* ESC [ numbers letter sets a colour or moves the cursor; ESC ( B resets the font. */
        if (at[0] == '\x1b' && (at[1] == '[' || at[1] == '(')) {
            at += 2 + strspn(at + 2, "0123456789;:?");
            at += isalpha((unsigned char)*at) != 0;
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return (size_t)(out - line);
}
