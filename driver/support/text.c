#include "driver/support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "compare/shape.h"
#include "driver/support/keep.h"

/* Reports are UTF-8 whatever the user's locale is. Returns the locale to go back to. */
static locale_t use_utf8(void)
{
    static locale_t utf8;

    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return uselocale(utf8);
}

/* Also those that reorder a line, and the two that XML forbids. */
static bool is_control(wchar_t symbol)
{
    return symbol < ' ' || (symbol >= 0x7F && symbol < 0xA0) ||
           (symbol >= 0x2028 && symbol <= 0x202E) || (symbol >= 0x2066 && symbol <= 0x2069) ||
           symbol == 0xFFFE || symbol == 0xFFFF;
}

static char *escape(const char *text, bool keep_controls, bool keep_line_ends, int *width)
{
    size_t left = strlen(text);
    char *escaped = must(malloc(4 * left + 1)), *to = escaped;
    locale_t previous = use_utf8();

    for (*width = 0; left > 0;) {
        wchar_t symbol = (unsigned char)*text;
        size_t length = symbol < 0x80 ? 1 : mbrtowc(&symbol, text, left, &(mbstate_t){0});
        bool is_kept = keep_controls || (keep_line_ends && symbol == '\n');

        if (length > left || symbol > 0x10FFFF || (is_control(symbol) && !is_kept)) {
            to += sprintf(to, "\\x%02x", (unsigned char)*text);
            *width += 4;
            length = 1;
        } else {
            to = mempcpy(to, text, length);
            *width += abs(wcwidth(symbol));
        }
        text += length;
        left -= length;
    }
    *to = '\0';
    uselocale(previous);
    return escaped;
}

char *text_escaped(const char *text, bool keep_controls)
{
    int width;

    return escape(text, keep_controls, false, &width);
}

int text_width(const char *text)
{
    int width;

    free(escape(text, false, false, &width));
    return width;
}

void put_text(FILE *out, const char *text)
{
    char *escaped = text_escaped(text, false);

    fputs(escaped, out);
    free(escaped);
}

void put_markup(FILE *out, const char *text)
{
    int width;
    char *escaped = escape(text, false, true, &width);

    for (const char *at = escaped; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    free(escaped);
}

void put_shell_word(FILE *out, const char *word)
{
    const char *at = word;

    while (isalnum((unsigned char)*at) || (*at && strchr("_-+./:,=@%", *at)))
        at++;
    if (at > word && !*at) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (at = word; *at; at++) {
        if (*at == '\'')
            fputs("'\\''", out);
        else
            fputc(*at, out);
    }
    fputc('\'', out);
}

const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE])
{
    if (count < 1000) {
        snprintf(text, COUNT_TEXT_SIZE, "%" PRIu64, count);
    } else {
        count_text(count / 1000, text);
        append(text, COUNT_TEXT_SIZE, ",%03" PRIu64, count % 1000);
    }
    return text;
}

void complain(const char *format, ...)
{
    char message[2 * MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("simverify: ", stderr);
    put_text(stderr, message);
    fputc('\n', stderr);
}

/* Levenshtein distance, ignoring letter case. Only the start of a long word counts. */
static size_t edit_distance(const char *word, const char *candidate)
{
    enum {
        LONGEST = 64
    };
    size_t row[LONGEST + 1], length = strnlen(word, LONGEST);

    for (size_t at = 0; at <= length; at++)
        row[at] = at;
    for (; *candidate; candidate++) {
        size_t diagonal = row[0]++;

        for (size_t at = 1; at <= length; at++) {
            size_t replaced = diagonal + (tolower((unsigned char)word[at - 1]) !=
                                          tolower((unsigned char)*candidate));

            diagonal = row[at];
            row[at] = min_u64(replaced, min_u64(row[at], row[at - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t distance = 2 * edit_distance(suggestion->word, candidate);

    /* "absolute" means "abs", and "mri-q" means "parboil/mri-q", however many letters differ. */
    if (distance > 3 && strlen(suggestion->word) > 2 &&
        (strcasestr(candidate, suggestion->word) ||
         strcasestr(suggestion->word, candidate) == suggestion->word))
        distance = 3;
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
